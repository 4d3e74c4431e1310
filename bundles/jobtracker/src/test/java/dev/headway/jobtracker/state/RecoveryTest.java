package dev.headway.jobtracker.state;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecoveryTest {
  private static final Duration EXPIRY = Duration.ofMinutes(10);

  private final TestCluster cluster = TestCluster.withoutWorkers();
  private final FakeWorker first = cluster.connect(new FakeWorker("w1", 1));

  @Test
  void aJobThatEndedWhileTheTrackerWasDownKeepsItsLogAndExitCode() {
    cluster.submit(flow("f", job("a")));
    FakeProcess process = cluster.process("a");
    process.print("before");
    cluster.report();
    cluster.restartTracker();
    process.print("after");
    process.exit(Outcome.failed(7, "It exited with code 7."));
    first.restart();
    cluster.connect(first);
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
    assertThat(cluster.site.store.text(LogKey.of(process.id()))).isEqualTo("before\nafter\n");
    assertThat(cluster.site.store.attempts()).map(AttemptRecord::exitCode).containsExactly(7);
  }

  @Test
  void safeModeHoldsOnlyTheWorkOfWorkersThatHaveNotReported() {
    long held = cluster.submit(flow("held", job("a"), job("b")));
    FakeWorker second = cluster.connect(new FakeWorker("w2", 2));
    cluster.submit(flow("free", job("c"), job("d", "c")));
    cluster.restartTracker();
    cluster.connect(second);
    cluster.succeed("c", "d");
    cluster.submit(flow("new", job("e")));
    assertThat(cluster.running()).containsExactly("e");
    assertThat(cluster.run(held).jobs().map(job -> job.status() + " " + job.reason()))
        .containsExactly(
            "RUNNING Waiting for worker w1 to report after the JobTracker's restart.",
            "QUEUED Waiting for worker w1 to report after the JobTracker's restart.");

    cluster.connect(first);
    cluster.succeed("a", "b");
    assertThat(cluster.run(held).status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void anAttemptIsLostAfterTenSilentMinutesAndTheRestIsCancelled() {
    cluster.submit(flow("f", job("a"), job("b", "a")));
    cluster.silence(first);
    cluster.advanceTime(EXPIRY.minusMillis(1));
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING, b READY");
    cluster.advanceTime(Duration.ofMillis(1));
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
    assertThat(cluster.node("a").reason()).contains("worker w1 has been silent for 10m");
  }

  @Test
  void aLostAttemptIsRetriedElsewhereAndItsLateResultIsRefused() {
    cluster.submit(flow("f", job("a").with("retries", "1")));
    FakeProcess stale = cluster.process("a");
    FakeWorker second = cluster.connect(new FakeWorker("w2", 1));
    cluster.silence(first);
    cluster.advanceTime(EXPIRY);
    assertThat(second.running()).map(process -> process.id().number()).containsExactly(1);

    cluster.connect(first);
    assertThat(stale.isKilling()).isTrue();
    cluster.exit(stale, Outcome.succeeded(0, Map.of()));
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING");
  }

  @Test
  void aProcessThatWasGivenUpHoldsItsSlotUntilItIsGone() {
    cluster.submit(flow("f", job("a").with("retries", "1")));
    cluster.silence(first);
    cluster.advanceTime(EXPIRY);
    cluster.connect(first);
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a QUEUED");
    cluster.confirmKills();
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING");
  }

  @Test
  void timeForWhichTheTrackerWasFrozenIsNotHeldAgainstAWorker() {
    cluster.submit(flow("f", job("a")));
    cluster.silence(first);
    cluster.jumpClock(Duration.ofHours(8));
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING");
  }

  @Test
  void anAttemptThatARebootedWorkerDoesNotKnowIsLostRatherThanRepeated() {
    cluster.submit(flow("f", job("a")));
    cluster.reboot(first);
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
    assertThat(cluster.node("a").reason()).contains("machine of worker w1 restarted");
  }

  @Test
  void theDirectoryOfARunThatHasEndedIsKeptForADay() {
    cluster.submit(flow("f", job("a")));
    cluster.succeed("a");
    cluster.submit(flow("f", job("a")));
    cluster.fail("a");
    cluster.submit(flow("f", job("a")));
    assertThat(first.directories().values())
        .containsExactly(
            Optional.of(Duration.ofDays(1)), Optional.of(Duration.ofDays(1)), Optional.empty());
  }
}
