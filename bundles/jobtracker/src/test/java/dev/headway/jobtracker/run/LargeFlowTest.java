package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.Sketch;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LargeFlowTest {
  private static final int JOBS = 100_000;

  private final Bench bench = Bench.withSlots(20);

  private static Sketch chain() {
    return flow(
        "f",
        IntStream.range(0, JOBS)
            .mapToObj(i -> i == 0 ? job("j0") : job("j" + i, "j" + (i - 1)))
            .toList());
  }

  /** Returns how many jobs ran. */
  private int succeedAll() {
    int count = 0;
    for (List<FakeProcess> running = bench.processes().toList();
        !running.isEmpty();
        running = bench.processes().toList()) {
      running.forEach(process -> process.exit(Outcome.succeeded(0, Map.of())));
      count += running.size();
      bench.report();
    }
    return count;
  }

  @Test
  void aLongChainRunsToItsEnd() {
    bench.submit(chain());
    assertThat(succeedAll()).isEqualTo(JOBS);
    assertThat(bench.run().status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aFailureCancelsALongChainInOneStep() {
    bench.submit(chain());
    bench.fail("j0");
    NodeView run = bench.run();
    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.jobs().filter(job -> job.status() == Status.CANCELLED).count())
        .isEqualTo(JOBS - 1);
  }

  @Test
  void aWideFanRunsToItsEnd() {
    String[] names = IntStream.range(0, JOBS).mapToObj(i -> "j" + i).toArray(String[]::new);
    bench.submit(
        flow(
            "f",
            Stream.concat(
                    Stream.of(job("start"), job("end", names)),
                    Stream.of(names).map(name -> job(name, "start")))
                .toList()));
    assertThat(succeedAll()).isEqualTo(JOBS + 2);
    assertThat(bench.run().status()).isEqualTo(Status.SUCCEEDED);
  }
}
