package dev.headway.jobtracker.limit;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MissingJobTypeTimeoutTest {
  private static final Duration NEARLY = Duration.ofSeconds(595);

  private final TestCluster cluster = TestCluster.withoutWorkers();

  @Test
  void aJobFailsAfterTenMinutesAndIsNotRetried() {
    cluster.connect(new FakeWorker("w1", 1));
    cluster.submit(flow("f", job("a").ofType("hive").with("retries", "3"), job("b").after("a")));

    cluster.advanceTime(NEARLY);
    assertThat(cluster.node("a").status()).isEqualTo(Status.QUEUED);
    cluster.advanceTime(Duration.ofSeconds(10));

    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
    assertThat(cluster.node("a").reason())
        .isEqualTo("No worker offered the job type 'hive' within 10m.");
    cluster.restartTracker();
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
  }

  @Test
  void timeWithNoWorkerDoesNotCount() {
    cluster.submit(flow("f", job("a").ofType("hive")));
    cluster.advanceTime(NEARLY);

    cluster.connect(new FakeWorker("w1", 1));
    cluster.advanceTime(NEARLY);

    assertThat(cluster.node("a").status()).isEqualTo(Status.QUEUED);
  }

  @Test
  void waitingForASlotDoesNotCount() {
    cluster.connect(new FakeWorker("w1", 1));
    cluster.submit(flow("f", job("a"), job("b")));

    cluster.advanceTime(NEARLY.multipliedBy(2));

    assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING, b QUEUED");
  }
}
