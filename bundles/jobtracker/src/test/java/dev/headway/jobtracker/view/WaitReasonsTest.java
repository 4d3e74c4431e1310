package dev.headway.jobtracker.view;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WaitReasonsTest {
  private final TestCluster cluster = TestCluster.withoutWorkers();

  @Test
  void aRunWithNoWorkerSaysSoAndStartsWhenOneComes() {
    cluster.submit(flow("f", job("a")));
    assertThat(cluster.statuses()).isEqualTo("PREPARING: a QUEUED");
    assertThat(cluster.run().reason())
        .isEqualTo(cluster.node("a").reason())
        .isEqualTo("Waiting for a worker: none is connected.");
    cluster.connect(new FakeWorker("w1", 1));
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING");
    assertThat(cluster.node("a").reason()).isNull();
  }

  @Test
  void aRunBehindAFullWorkerSaysSoAndStartsWhenASlotIsFree() {
    cluster.connect(new FakeWorker("w1", 2));
    cluster.submit(flow("busy", job("a"), job("b")));
    cluster.submit(flow("f", job("c")));
    assertThat(cluster.run().reason()).isEqualTo("Waiting for a free slot: all 2 are in use.");
    cluster.succeed("a");
    assertThat(cluster.statuses()).isEqualTo("RUNNING: c RUNNING");
  }

  @Test
  void aJobNamesItsMissingTypeAndStartsWhenThatIsInstalled() {
    FakeWorker worker = cluster.connect(new FakeWorker("w1", 1));
    cluster.submit(flow("f", job("a").ofType("hive")));
    assertThat(cluster.run().reason())
        .isEqualTo("Waiting for a worker that offers the job type 'hive'.");
    worker.offer("hive");
    cluster.report();
    assertThat(cluster.running()).containsExactly("a");
  }

  @Test
  void aJobNamesItsRunsWorkerIfOnlyAnotherHasItsType() {
    cluster.connect(new FakeWorker("w1", 1));
    cluster.submit(flow("f", job("a"), job("b").ofType("hive")));
    FakeWorker other = new FakeWorker("w2", 1);
    other.offer("hive");
    cluster.connect(other);
    assertThat(cluster.node("b").reason())
        .isEqualTo(
            "Waiting for worker w1, which has the run's directory, to offer the job type 'hive'.");
  }

  @Test
  void aRetryCountsDownItsBackoff() {
    cluster.connect(new FakeWorker("w1", 1));
    cluster.submit(flow("f", job("a").with("retries", "1").with("retry.backoff", "90000")));
    cluster.fail("a");
    cluster.advanceTime(Duration.ofSeconds(10));
    assertThat(cluster.node("a").reason()).isEqualTo("Waiting 1m20s more before retry 1.");
  }

  @Test
  void aJobNamesTheParentsThatHaveNotEnded() {
    cluster.connect(new FakeWorker("w1", 5));
    cluster.submit(
        flow(
            "f",
            job("a"),
            job("b"),
            job("c"),
            job("d"),
            job("e"),
            flow("last", job("z")).after("a", "b", "c", "d", "e")));
    assertThat(cluster.node("last").reason())
        .isEqualTo("Waiting for a, b, c and 2 more to finish.");
    cluster.succeed("a", "c", "d");
    assertThat(cluster.node("last").reason()).isEqualTo("Waiting for b, e to finish.");
    assertThat(cluster.node("last:z").reason()).isEqualTo("Waiting for its flow last to start.");
  }

  @Test
  void aJobOnASilentWorkerSaysForHowLong() {
    FakeWorker worker = cluster.connect(new FakeWorker("w1", 1));
    cluster.submit(flow("f", job("a")));
    cluster.silence(worker);
    cluster.advanceTime(Duration.ofMinutes(2));
    assertThat(cluster.node("a").reason())
        .isEqualTo("Waiting for worker w1, which has been silent for 2m.");
  }
}
