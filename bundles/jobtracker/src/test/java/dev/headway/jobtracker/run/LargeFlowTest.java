package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LargeFlowTest {
  private static final int JOBS = 100_000;

  private final TestCluster cluster = TestCluster.withSlots(20);

  private static NodeSpec chain() {
    return flow(
        "f",
        IntStream.range(0, JOBS)
            .mapToObj(i -> i == 0 ? job("j0") : job("j" + i, "j" + (i - 1)))
            .toList());
  }

  /** Returns how many jobs ran. */
  private int succeedAll() {
    int count = 0;
    for (List<FakeProcess> running = cluster.processes().toList();
        !running.isEmpty();
        running = cluster.processes().toList()) {
      running.forEach(process -> process.exit(Outcome.succeeded(0, Map.of())));
      count += running.size();
      cluster.report();
    }
    return count;
  }

  @Test
  void aLongChainRunsToItsEnd() {
    cluster.submit(chain());
    assertThat(succeedAll()).isEqualTo(JOBS);
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aFailureCancelsALongChainInOneStep() {
    cluster.submit(chain());
    cluster.fail("j0");
    NodeView run = cluster.run();
    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.jobs().filter(job -> job.status() == Status.CANCELLED).count())
        .isEqualTo(JOBS - 1);
  }

  @Test
  void aWideFanRunsToItsEnd() {
    String[] names = IntStream.range(0, JOBS).mapToObj(i -> "j" + i).toArray(String[]::new);
    cluster.submit(
        flow(
            "f",
            Stream.concat(
                    Stream.of(job("start"), job("end", names)),
                    Stream.of(names).map(name -> job(name, "start")))
                .toList()));
    assertThat(succeedAll()).isEqualTo(JOBS + 2);
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
  }
}
