package dev.headway.jobtracker.heartbeat;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.graph.RunGraph;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LossDetectorTest {
  private static final Duration EXPIRY = Duration.ofMinutes(10);
  private static final Duration SOONER = Duration.ofSeconds(65);

  private final Bench bench = Bench.withoutWorkers();
  private final FakeWorker first = bench.connect(new FakeWorker("w1", 2));
  private final FakeWorker second = new FakeWorker("w2", 2);

  private void loseFirstFor(Duration time) {
    bench.connect(second);
    bench.silence(first);
    bench.pass(time);
  }

  @Test
  void aRunWhoseFilesAreLostFailsSayingSoAndCanBeRetriedElsewhere() {
    bench.submit(
        flow(
            "f",
            job("a"),
            job("b", "a").with("retries", "5").with("headway.idempotent", "true"),
            job("c", "b").when("all_done")),
        RunOptions.DEFAULT.withFailureAction(FailureAction.FINISH_ALL_POSSIBLE));
    bench.succeed("a");
    loseFirstFor(EXPIRY.minusSeconds(1));
    assertThat(bench.statuses()).isEqualTo("RUNNING: a SUCCEEDED, b RUNNING, c READY");

    bench.pass(Duration.ofSeconds(1));
    assertThat(bench.statuses()).isEqualTo("FAILED: a SUCCEEDED, b FAILED, c CANCELLED");
    assertThat(bench.run().reason()).startsWith("Worker w1 was lost with the run's directory.");

    assertThat(bench.outcomeOf(() -> bench.control(RunControl.RETRY))).contains("is gone");
    bench.retry(null, null, RetryOptions.MissingFiles.IGNORE);
    assertThat(second.running()).map(process -> process.launch().name()).containsExactly("b");
  }

  @Test
  void aPausedRunFailsWithItsWorkerToo() {
    bench.submit(flow("f", job("a"), job("b", "a")));
    bench.control(RunControl.PAUSE);
    bench.succeed("a");
    loseFirstFor(EXPIRY);
    assertThat(bench.statuses()).isEqualTo("FAILED: a SUCCEEDED, b CANCELLED");
  }

  @Test
  void onlyAnIdempotentJobIsRerunSoonerAndItKeepsItsRetriesThroughARestart() {
    bench.submit(
        flow("f", job("safe").with("headway.idempotent", "true").with("retries", "1"), job("other"))
            .with("headway.spread", "true"));
    loseFirstFor(SOONER);
    assertThat(second.running()).map(process -> process.launch().name()).containsExactly("safe");

    bench.restartAndReconnect();
    bench.fail("safe");
    assertThat(bench.node("safe").status()).isEqualTo(Status.RUNNING);
    bench.fail("safe");
    assertThat(bench.statuses()).isEqualTo("FAILED_FINISHING: other RUNNING, safe FAILED");
  }

  @Test
  void aJobThatKeepsTakingItsMachineDownHasThreeFreeAttempts() {
    bench.submit(flow("f", job("a").with("headway.idempotent", "true")));
    for (int attempt = 0; attempt < 4; attempt++) {
      assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING");
      bench.reboot(first);
    }
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED");
  }

  @Test
  void anAttemptThatItsWorkerNeverTakesUpExpiresThoughTheWorkerIsHeard() {
    bench.beatDeaf(first);
    bench.submit(flow("f", job("a")));
    for (int minute = 0; minute < 11; minute++) {
      assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING");
      bench.pass(Duration.ofMinutes(1));
      bench.beatDeaf(first);
    }
    assertThat(bench.node("a").reason())
        .isEqualTo("The attempt was lost: worker w1 has not started it within 10m.");
  }

  @Test
  void aLaunchIsNotSentAgainToAWorkerThatCanNoLongerConfineIt() {
    bench.beatDeaf(first);
    bench.submit(flow("f", job("a")));
    assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING");

    first.restart();
    first.loseConfinement();
    bench.connect(first);
    bench.pass(Duration.ofMinutes(11));

    assertThat(first.directories()).isEmpty();
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED");
  }

  @Test
  void decommissioningLosesAtOnceAndKillsWhatItCanReach() {
    bench.submit(flow("f", job("a").with("retries", "1")));
    FakeProcess stale = bench.process("a");
    bench.connect(second);

    bench.changeRules(rules -> rules.withStanding("w1", ClusterRules.Standing.DECOMMISSIONED));

    assertThat(stale.isKilling()).isTrue();
    assertThat(second.running()).hasSize(1);
  }

  @Test
  void aRetryJustAfterARestartWaitsForTheWorkerThatHasTheRunsFiles() {
    bench.submit(flow("f", job("a"), job("b", "a")));
    bench.succeed("a");
    bench.fail("b");
    bench.restartTracker();
    bench.connect(second);
    bench.control(RunControl.RETRY);
    assertThat(bench.node("b").reason())
        .isEqualTo("Waiting for worker w1 to report after the JobTracker's restart.");
    bench.connect(first);
    assertThat(bench.node("b").worker()).isEqualTo("w1");
  }

  @Test
  void aRetryLongAfterItsWorkerHasGoneMovesAndSaysSo() {
    long run = bench.submit(flow("f", job("a"), job("b", "a")));
    bench.succeed("a");
    bench.fail("b");
    loseFirstFor(EXPIRY);
    assertThat(bench.outcomeOf(() -> bench.control(RunControl.RETRY))).contains("is gone");
    bench.retry(null, null, RetryOptions.MissingFiles.IGNORE);
    assertThat(bench.node("b").worker()).isEqualTo("w2");
    assertThat(bench.site.store.text(LogKey.ofRun(run)))
        .contains("Worker w1 is gone with the run's directory.");
  }

  @ParameterizedTest
  @CsvSource({"true, false, w1", "false, false, w2", "true, true, w2"})
  void aRetryReturnsToADrainingWorkerOnlyIfItIsUpAndHasFilesOfTheRun(
      boolean hasFiles, boolean isStopped, String place) {
    bench.submit(hasFiles ? flow("f", job("a"), job("b", "a")) : flow("f", job("b")));
    if (hasFiles) {
      bench.succeed("a");
    }
    bench.fail("b");
    bench.changeRules(rules -> rules.withStanding("w1", ClusterRules.Standing.DRAINING));
    if (isStopped) {
      loseFirstFor(SOONER);
    } else {
      bench.connect(second);
    }
    bench.retry(null, null, RetryOptions.MissingFiles.IGNORE);
    assertThat(bench.node("b").worker()).isEqualTo(place);
  }

  @Test
  void aRetryJustAfterARestartWaitsForTheDrainingWorkerThatHasItsFiles() {
    bench.submit(flow("f", job("a"), job("b", "a")));
    bench.succeed("a");
    bench.fail("b");
    bench.changeRules(rules -> rules.withStanding("w1", ClusterRules.Standing.DRAINING));
    bench.restartTracker();
    bench.connect(second);

    bench.control(RunControl.RETRY);
    bench.connect(first);
    assertThat(bench.node("b").worker()).isEqualTo("w1");
  }

  @Test
  void aStoppedQueueTakesNoRetryEither() {
    bench.submit(flow("f", job("a")));
    bench.fail("a");
    bench.changeRules(
        rules ->
            rules.withQueue("default", new ClusterRules.Queue(1, 9, false, Set.of(), Set.of())));
    assertThat(bench.outcomeOf(() -> bench.control(RunControl.RETRY))).contains("is stopped");
  }

  @Test
  void aBrokenWorkerWithMostRoomDoesNotGetEveryRunAndIsSoonSetAside() {
    bench.connect(new FakeWorker("broken", 20));
    RunGraph graph = bench.site.upload(flow("f", job("a")).toProject(), "f");
    List<String> places = new ArrayList<>();
    for (int run = 0; run < 10; run++) {
      bench.submit(graph, RunOptions.DEFAULT);
      places.add(bench.node("a").worker());
      if (places.get(run).equals("w1")) {
        bench.succeed("a");
      } else {
        bench.fail("a");
      }
    }
    assertThat(String.join(" ", places)).isEqualTo("broken w1 ".repeat(4) + "w1 w1");
  }
}
