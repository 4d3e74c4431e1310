package dev.headway.jobtracker.heartbeat;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.WorkerView;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeWorker;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkerIdConflictsTest {
  private final Bench bench = Bench.withoutWorkers();
  private final FakeWorker original = bench.connect(new FakeWorker("w1", 2));

  @BeforeEach
  void startAJob() {
    bench.submit(flow("f", job("a").with("retries", "2")));
  }

  @Test
  void aCopyOfAWorkerThatRunsIsRefusedAndCostsItNothing() {
    FakeWorker copy = bench.connect(original.copyTo("other"));
    bench.pass(Duration.ofSeconds(4));

    assertThat(copy.isRefused()).isTrue();
    assertThat(original.isRefused()).isFalse();
    bench.succeed("a");
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED");
    assertThat(bench.site.store.attempts()).hasSize(1);
  }

  @Test
  void aCopyGainsNothingByReachingANewJobTrackerFirst() {
    bench.restartTracker();
    FakeWorker copy = bench.connect(original.copyTo("other"));
    bench.pass(Duration.ofSeconds(8));
    bench.connect(original);

    assertThat(copy.isRefused()).isTrue();
    assertThat(bench.running()).containsExactly("a");
    assertThat(bench.site.store.attempts()).hasSize(1);
  }

  @Test
  void aJobTrackerThatWasFrozenDoesNotTakeThatForTheOriginalsSilence() {
    bench.silence(original);
    FakeWorker copy = bench.connect(original.copyTo("other"));
    bench.leap(Duration.ofMinutes(1));
    bench.connect(original);

    assertThat(copy.isRefused()).isTrue();
  }

  @Test
  void ofTwoMachinesFromOneImageOnlyOneGetsTheId() {
    bench.silence(original);
    FakeWorker first = bench.connect(original.copyTo("first"));
    FakeWorker second = bench.connect(original.copyTo("second"));
    bench.pass(Duration.ofSeconds(20));

    assertThat(List.of(first.isRefused(), second.isRefused())).containsExactly(false, true);
    assertThat(bench.workers()).extracting(WorkerView::host).containsExactly("first");
  }

  @Test
  void aWorkerThatIsRestartedInItsPlaceDoesNotWait() {
    original.restart();
    bench.succeed("a");

    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED");
  }
}
