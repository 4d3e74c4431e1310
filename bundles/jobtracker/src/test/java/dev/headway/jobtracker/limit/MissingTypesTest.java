package dev.headway.jobtracker.limit;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeWorker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MissingTypesTest {
  private static final Duration NEARLY = Duration.ofSeconds(595);

  private final Bench bench = Bench.withoutWorkers();

  @Test
  void aJobFailsAfterTenMinutesAndIsNotRetried() {
    bench.connect(new FakeWorker("w1", 1));
    bench.submit(flow("f", job("a").ofType("hive").with("retries", "3"), job("b").after("a")));

    bench.pass(NEARLY);
    assertThat(bench.node("a").status()).isEqualTo(Status.QUEUED);
    bench.pass(Duration.ofSeconds(10));

    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
    assertThat(bench.node("a").reason())
        .isEqualTo("No worker offered the job type 'hive' within 10m.");
    bench.restartTracker();
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
  }

  @Test
  void timeWithNoWorkerDoesNotCount() {
    bench.submit(flow("f", job("a").ofType("hive")));
    bench.pass(NEARLY);

    bench.connect(new FakeWorker("w1", 1));
    bench.pass(NEARLY);

    assertThat(bench.node("a").status()).isEqualTo(Status.QUEUED);
  }

  @Test
  void waitingForASlotDoesNotCount() {
    bench.connect(new FakeWorker("w1", 1));
    bench.submit(flow("f", job("a"), job("b")));

    bench.pass(NEARLY.multipliedBy(2));

    assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING, b QUEUED");
  }
}
