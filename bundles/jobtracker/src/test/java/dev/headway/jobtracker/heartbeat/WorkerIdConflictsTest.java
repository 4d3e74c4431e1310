package dev.headway.jobtracker.heartbeat;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.WorkerView;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkerIdConflictsTest {
  private final TestCluster cluster = TestCluster.withoutWorkers();
  private final FakeWorker original = cluster.connect(new FakeWorker("w1", 2));

  @BeforeEach
  void startAJob() {
    cluster.submit(flow("f", job("a").with("retries", "2")));
  }

  @Test
  void aCopyOfAWorkerThatRunsIsRefusedAndCostsItNothing() {
    FakeWorker copy = cluster.connect(original.copyTo("other"));
    cluster.advanceTime(Duration.ofSeconds(4));

    assertThat(copy.isRefused()).isTrue();
    assertThat(original.isRefused()).isFalse();
    cluster.succeed("a");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED");
    assertThat(cluster.site.store.attempts()).hasSize(1);
  }

  @Test
  void aCopyGainsNothingByReachingANewJobTrackerFirst() {
    cluster.restartTracker();
    FakeWorker copy = cluster.connect(original.copyTo("other"));
    cluster.advanceTime(Duration.ofSeconds(8));
    cluster.connect(original);

    assertThat(copy.isRefused()).isTrue();
    assertThat(cluster.running()).containsExactly("a");
    assertThat(cluster.site.store.attempts()).hasSize(1);
  }

  @Test
  void aJobTrackerThatWasFrozenDoesNotTakeThatForTheOriginalsSilence() {
    cluster.silence(original);
    FakeWorker copy = cluster.connect(original.copyTo("other"));
    cluster.jumpClock(Duration.ofMinutes(1));
    cluster.connect(original);

    assertThat(copy.isRefused()).isTrue();
  }

  @Test
  void ofTwoMachinesFromOneImageOnlyOneGetsTheId() {
    cluster.silence(original);
    FakeWorker first = cluster.connect(original.copyTo("first"));
    FakeWorker second = cluster.connect(original.copyTo("second"));
    cluster.advanceTime(Duration.ofSeconds(20));

    assertThat(List.of(first.isRefused(), second.isRefused())).containsExactly(false, true);
    assertThat(cluster.workers()).extracting(WorkerView::host).containsExactly("first");
  }

  @Test
  void aWorkerThatIsRestartedInItsPlaceDoesNotWait() {
    original.restart();
    cluster.succeed("a");

    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED");
  }
}
