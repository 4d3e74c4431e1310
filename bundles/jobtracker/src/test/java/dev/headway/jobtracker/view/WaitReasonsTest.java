package dev.headway.jobtracker.view;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeWorker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class WaitReasonsTest {
  private final Bench bench = Bench.withoutWorkers();

  @Test
  void aRunWithNoWorkerSaysSoAndStartsWhenOneComes() {
    bench.submit(flow("f", job("a")));
    assertThat(bench.statuses()).isEqualTo("PREPARING: a QUEUED");
    assertThat(bench.run().reason())
        .isEqualTo(bench.node("a").reason())
        .isEqualTo("Waiting for a worker: none is connected.");
    bench.connect(new FakeWorker("w1", 1));
    assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING");
    assertThat(bench.node("a").reason()).isNull();
  }

  @Test
  void aRunBehindAFullWorkerSaysSoAndStartsWhenASlotIsFree() {
    bench.connect(new FakeWorker("w1", 2));
    bench.submit(flow("busy", job("a"), job("b")));
    bench.submit(flow("f", job("c")));
    assertThat(bench.run().reason()).isEqualTo("Waiting for a free slot: all 2 are in use.");
    bench.succeed("a");
    assertThat(bench.statuses()).isEqualTo("RUNNING: c RUNNING");
  }

  @Test
  void aJobNamesItsMissingTypeAndStartsWhenThatIsInstalled() {
    FakeWorker worker = bench.connect(new FakeWorker("w1", 1));
    bench.submit(flow("f", job("a").ofType("hive")));
    assertThat(bench.run().reason())
        .isEqualTo("Waiting for a worker that offers the job type 'hive'.");
    worker.offer("hive");
    bench.report();
    assertThat(bench.running()).containsExactly("a");
  }

  @Test
  void aJobNamesItsRunsWorkerIfOnlyAnotherHasItsType() {
    bench.connect(new FakeWorker("w1", 1));
    bench.submit(flow("f", job("a"), job("b").ofType("hive")));
    FakeWorker other = new FakeWorker("w2", 1);
    other.offer("hive");
    bench.connect(other);
    assertThat(bench.node("b").reason())
        .isEqualTo(
            "Waiting for worker w1, which has the run's directory, to offer the job type 'hive'.");
  }

  @Test
  void aRetryCountsDownItsBackoff() {
    bench.connect(new FakeWorker("w1", 1));
    bench.submit(flow("f", job("a").with("retries", "1").with("retry.backoff", "90000")));
    bench.fail("a");
    bench.pass(Duration.ofSeconds(10));
    assertThat(bench.node("a").reason()).isEqualTo("Waiting 1m20s more before retry 1.");
  }

  @Test
  void aJobNamesTheParentsThatHaveNotEnded() {
    bench.connect(new FakeWorker("w1", 5));
    bench.submit(
        flow(
            "f",
            job("a"),
            job("b"),
            job("c"),
            job("d"),
            job("e"),
            flow("last", job("z")).after("a", "b", "c", "d", "e")));
    assertThat(bench.node("last").reason()).isEqualTo("Waiting for a, b, c and 2 more to finish.");
    bench.succeed("a", "c", "d");
    assertThat(bench.node("last").reason()).isEqualTo("Waiting for b, e to finish.");
    assertThat(bench.node("last:z").reason()).isEqualTo("Waiting for its flow last to start.");
  }

  @Test
  void aJobOnASilentWorkerSaysForHowLong() {
    FakeWorker worker = bench.connect(new FakeWorker("w1", 1));
    bench.submit(flow("f", job("a")));
    bench.silence(worker);
    bench.pass(Duration.ofMinutes(2));
    assertThat(bench.node("a").reason())
        .isEqualTo("Waiting for worker w1, which has been silent for 2m.");
  }
}
