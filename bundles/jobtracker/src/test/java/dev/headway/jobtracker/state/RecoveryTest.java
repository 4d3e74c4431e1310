package dev.headway.jobtracker.state;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.FakeWorker;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecoveryTest {
  private static final Duration EXPIRY = Duration.ofMinutes(10);

  private final Bench bench = Bench.withoutWorkers();
  private final FakeWorker first = bench.connect(new FakeWorker("w1", 1));

  @Test
  void aJobThatEndedWhileTheTrackerWasDownKeepsItsLogAndExitCode() {
    bench.submit(flow("f", job("a")));
    FakeProcess process = bench.process("a");
    process.print("before");
    bench.report();
    bench.restartTracker();
    process.print("after");
    process.exit(Outcome.failed(7, "It exited with code 7."));
    first.restart();
    bench.connect(first);
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED");
    assertThat(bench.site.store.text(LogKey.of(process.id()))).isEqualTo("before\nafter\n");
    assertThat(bench.site.store.attempts()).map(AttemptRecord::exitCode).containsExactly(7);
  }

  @Test
  void safeModeHoldsOnlyTheWorkOfWorkersThatHaveNotReported() {
    long held = bench.submit(flow("held", job("a"), job("b")));
    FakeWorker second = bench.connect(new FakeWorker("w2", 2));
    bench.submit(flow("free", job("c"), job("d", "c")));
    bench.restartTracker();
    bench.connect(second);
    bench.succeed("c", "d");
    bench.submit(flow("new", job("e")));
    assertThat(bench.running()).containsExactly("e");
    assertThat(bench.run(held).jobs().map(job -> job.status() + " " + job.reason()))
        .containsExactly(
            "RUNNING Waiting for worker w1 to report after the JobTracker's restart.",
            "QUEUED Waiting for worker w1 to report after the JobTracker's restart.");

    bench.connect(first);
    bench.succeed("a", "b");
    assertThat(bench.run(held).status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void anAttemptIsLostAfterTenSilentMinutesAndTheRestIsCancelled() {
    bench.submit(flow("f", job("a"), job("b", "a")));
    bench.silence(first);
    bench.pass(EXPIRY.minusMillis(1));
    assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING, b READY");
    bench.pass(Duration.ofMillis(1));
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
    assertThat(bench.node("a").reason()).contains("worker w1 has been silent for 10m");
  }

  @Test
  void aLostAttemptIsRetriedElsewhereAndItsLateResultIsRefused() {
    bench.submit(flow("f", job("a").with("retries", "1")));
    FakeProcess stale = bench.process("a");
    FakeWorker second = bench.connect(new FakeWorker("w2", 1));
    bench.silence(first);
    bench.pass(EXPIRY);
    assertThat(second.running()).map(process -> process.id().number()).containsExactly(1);

    bench.connect(first);
    assertThat(stale.isKilling()).isTrue();
    bench.exit(stale, Outcome.succeeded(0, Map.of()));
    assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING");
  }

  @Test
  void aProcessThatWasGivenUpHoldsItsSlotUntilItIsGone() {
    bench.submit(flow("f", job("a").with("retries", "1")));
    bench.silence(first);
    bench.pass(EXPIRY);
    bench.connect(first);
    assertThat(bench.statuses()).isEqualTo("RUNNING: a QUEUED");
    bench.confirmKills();
    assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING");
  }

  @Test
  void timeForWhichTheTrackerWasFrozenIsNotHeldAgainstAWorker() {
    bench.submit(flow("f", job("a")));
    bench.silence(first);
    bench.leap(Duration.ofHours(8));
    assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING");
  }

  @Test
  void anAttemptThatARebootedWorkerDoesNotKnowIsLostRatherThanRepeated() {
    bench.submit(flow("f", job("a")));
    bench.reboot(first);
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED");
    assertThat(bench.node("a").reason()).contains("machine of worker w1 restarted");
  }

  @Test
  void theDirectoryOfARunThatHasEndedIsKeptForADay() {
    bench.submit(flow("f", job("a")));
    bench.succeed("a");
    bench.submit(flow("f", job("a")));
    bench.fail("a");
    bench.submit(flow("f", job("a")));
    assertThat(first.directories().values())
        .containsExactly(
            Optional.of(Duration.ofDays(1)), Optional.of(Duration.ofDays(1)), Optional.empty());
  }
}
