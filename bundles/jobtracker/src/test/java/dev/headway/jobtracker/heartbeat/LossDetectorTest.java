package dev.headway.jobtracker.heartbeat;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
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

  private final TestCluster cluster = TestCluster.withoutWorkers();
  private final FakeWorker first = cluster.connect(new FakeWorker("w1", 2));
  private final FakeWorker second = new FakeWorker("w2", 2);

  private void loseFirstFor(Duration time) {
    cluster.connect(second);
    cluster.silence(first);
    cluster.advanceTime(time);
  }

  @Test
  void aRunWhoseFilesAreLostFailsSayingSoAndCanBeRetriedElsewhere() {
    cluster.submit(
        flow(
            "f",
            job("a"),
            job("b", "a").with("retries", "5").with("headway.idempotent", "true"),
            job("c", "b").when("all_done")),
        RunOptions.DEFAULT.withFailureAction(FailureAction.FINISH_ALL_POSSIBLE));
    cluster.succeed("a");
    loseFirstFor(EXPIRY.minusSeconds(1));
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a SUCCEEDED, b RUNNING, c READY");

    cluster.advanceTime(Duration.ofSeconds(1));
    assertThat(cluster.statuses()).isEqualTo("FAILED: a SUCCEEDED, b FAILED, c CANCELLED");
    assertThat(cluster.run().reason()).startsWith("Worker w1 was lost with the run's directory.");

    assertThat(cluster.outcomeOf(() -> cluster.control(RunControl.RETRY))).contains("is gone");
    cluster.retry(null, null, RetryOptions.MissingFiles.IGNORE);
    assertThat(second.running()).map(process -> process.launch().name()).containsExactly("b");
  }

  @Test
  void aPausedRunFailsWithItsWorkerToo() {
    cluster.submit(flow("f", job("a"), job("b", "a")));
    cluster.control(RunControl.PAUSE);
    cluster.succeed("a");
    loseFirstFor(EXPIRY);
    assertThat(cluster.statuses()).isEqualTo("FAILED: a SUCCEEDED, b CANCELLED");
  }

  @Test
  void onlyAnIdempotentJobIsRerunSoonerAndItKeepsItsRetriesThroughARestart() {
    cluster.submit(
        flow("f", job("safe").with("headway.idempotent", "true").with("retries", "1"), job("other"))
            .with("headway.spread", "true"));
    loseFirstFor(SOONER);
    assertThat(second.running()).map(process -> process.launch().name()).containsExactly("safe");

    cluster.restartAndReconnect();
    cluster.fail("safe");
    assertThat(cluster.node("safe").status()).isEqualTo(Status.RUNNING);
    cluster.fail("safe");
    assertThat(cluster.statuses()).isEqualTo("FAILED_FINISHING: other RUNNING, safe FAILED");
  }

  @Test
  void aJobThatKeepsTakingItsMachineDownHasThreeFreeAttempts() {
    cluster.submit(flow("f", job("a").with("headway.idempotent", "true")));
    for (int attempt = 0; attempt < 4; attempt++) {
      assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING");
      cluster.reboot(first);
    }
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
  }

  @Test
  void anAttemptThatItsWorkerNeverTakesUpExpiresThoughTheWorkerIsHeard() {
    cluster.heartbeatLosingReply(first);
    cluster.submit(flow("f", job("a")));
    for (int minute = 0; minute < 11; minute++) {
      assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING");
      cluster.advanceTime(Duration.ofMinutes(1));
      cluster.heartbeatLosingReply(first);
    }
    assertThat(cluster.node("a").reason())
        .isEqualTo("The attempt was lost: worker w1 has not started it within 10m.");
  }

  @Test
  void aLaunchIsNotSentAgainToAWorkerThatCanNoLongerConfineIt() {
    cluster.heartbeatLosingReply(first);
    cluster.submit(flow("f", job("a")));
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING");

    first.restart();
    first.loseConfinement();
    cluster.connect(first);
    cluster.advanceTime(Duration.ofMinutes(11));

    assertThat(first.directories()).isEmpty();
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
  }

  @Test
  void decommissioningLosesAtOnceAndKillsWhatItCanReach() {
    cluster.submit(flow("f", job("a").with("retries", "1")));
    FakeProcess stale = cluster.process("a");
    cluster.connect(second);

    cluster.changeRules(rules -> rules.withStanding("w1", ClusterRules.Standing.DECOMMISSIONED));

    assertThat(stale.isKilling()).isTrue();
    assertThat(second.running()).hasSize(1);
  }

  @Test
  void aRetryJustAfterARestartWaitsForTheWorkerThatHasTheRunsFiles() {
    cluster.submit(flow("f", job("a"), job("b", "a")));
    cluster.succeed("a");
    cluster.fail("b");
    cluster.restartTracker();
    cluster.connect(second);
    cluster.control(RunControl.RETRY);
    assertThat(cluster.node("b").reason())
        .isEqualTo("Waiting for worker w1 to report after the JobTracker's restart.");
    cluster.connect(first);
    assertThat(cluster.node("b").worker()).isEqualTo("w1");
  }

  @Test
  void aRetryLongAfterItsWorkerHasGoneMovesAndSaysSo() {
    long run = cluster.submit(flow("f", job("a"), job("b", "a")));
    cluster.succeed("a");
    cluster.fail("b");
    loseFirstFor(EXPIRY);
    assertThat(cluster.outcomeOf(() -> cluster.control(RunControl.RETRY))).contains("is gone");
    cluster.retry(null, null, RetryOptions.MissingFiles.IGNORE);
    assertThat(cluster.node("b").worker()).isEqualTo("w2");
    assertThat(cluster.site.store.text(LogKey.ofRun(run)))
        .contains("Worker w1 is gone with the run's directory.");
  }

  @ParameterizedTest
  @CsvSource({"true, false, w1", "false, false, w2", "true, true, w2"})
  void aRetryReturnsToADrainingWorkerOnlyIfItIsUpAndHasFilesOfTheRun(
      boolean hasFiles, boolean isStopped, String place) {
    cluster.submit(hasFiles ? flow("f", job("a"), job("b", "a")) : flow("f", job("b")));
    if (hasFiles) {
      cluster.succeed("a");
    }
    cluster.fail("b");
    cluster.changeRules(rules -> rules.withStanding("w1", ClusterRules.Standing.DRAINING));
    if (isStopped) {
      loseFirstFor(SOONER);
    } else {
      cluster.connect(second);
    }
    cluster.retry(null, null, RetryOptions.MissingFiles.IGNORE);
    assertThat(cluster.node("b").worker()).isEqualTo(place);
  }

  @Test
  void aRetryJustAfterARestartWaitsForTheDrainingWorkerThatHasItsFiles() {
    cluster.submit(flow("f", job("a"), job("b", "a")));
    cluster.succeed("a");
    cluster.fail("b");
    cluster.changeRules(rules -> rules.withStanding("w1", ClusterRules.Standing.DRAINING));
    cluster.restartTracker();
    cluster.connect(second);

    cluster.control(RunControl.RETRY);
    cluster.connect(first);
    assertThat(cluster.node("b").worker()).isEqualTo("w1");
  }

  @Test
  void aStoppedQueueTakesNoRetryEither() {
    cluster.submit(flow("f", job("a")));
    cluster.fail("a");
    cluster.changeRules(
        rules ->
            rules.withQueue("default", new ClusterRules.Queue(1, 9, false, Set.of(), Set.of())));
    assertThat(cluster.outcomeOf(() -> cluster.control(RunControl.RETRY))).contains("is stopped");
  }

  @Test
  void aBrokenWorkerWithMostFreeSlotsDoesNotGetEveryRunAndIsSoonBlacklisted() {
    cluster.connect(new FakeWorker("broken", 20));
    RunGraph graph = cluster.site.upload(flow("f", job("a")).toProject(), "f");
    List<String> places = new ArrayList<>();
    for (int run = 0; run < 10; run++) {
      cluster.submit(graph, RunOptions.DEFAULT);
      places.add(cluster.node("a").worker());
      if (places.get(run).equals("w1")) {
        cluster.succeed("a");
      } else {
        cluster.fail("a");
      }
    }
    assertThat(String.join(" ", places)).isEqualTo("broken w1 ".repeat(4) + "w1 w1");
  }
}
