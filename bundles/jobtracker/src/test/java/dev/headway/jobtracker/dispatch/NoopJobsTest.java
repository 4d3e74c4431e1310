package dev.headway.jobtracker.dispatch;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.JobTypeSource;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code noop} jobs that the JobTracker ends without their worker. */
class NoopJobsTest {
  private final TestCluster cluster = TestCluster.withoutWorkers();
  private final FakeWorker worker = new FakeWorker("w1", 1);

  @BeforeEach
  void connectAWorkerWithTheStockType() {
    worker.offer("command", "noop");
    worker.setSources(source(JobTypeSource.BUILT_IN));
    cluster.connect(worker);
  }

  private static JobTypeSource source(String note) {
    return new JobTypeSource("shell", "1.2.3", List.of("noop"), JobTypeSource.State.ACTIVE, note);
  }

  private static NodeSpec noop(String name, String... parents) {
    return job(name, parents).ofType("noop");
  }

  @Test
  void aChainLongerThanABatchEndsWithoutItsWorkerAndIsStored() {
    List<NodeSpec> jobs = new ArrayList<>(List.of(job("n0")));
    IntStream.rangeClosed(1, 450).forEach(n -> jobs.add(noop("n" + n, "n" + (n - 1))));
    jobs.add(job("last", "n450"));
    long id = cluster.submit(flow("f", jobs));
    cluster.succeed("n0");
    assertThat(cluster.running()).containsExactly("last");
    cluster.restartAndReconnect();
    cluster.succeed("last");
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(cluster.site.store.load(id, -1).orElseThrow().attempts())
        .hasSize(jobs.size())
        .filteredOn(attempt -> "1.2.3".equals(attempt.details().typeVersion()))
        .hasSize(450)
        .allMatch(attempt -> attempt.log().isComplete());
  }

  @Test
  void aRunEndsWithItsNoopWhileAnotherRunHasTheSlot() {
    RunGraph graph = cluster.site.upload(flow("f", job("a"), noop("end", "a")).toProject(), "f");
    long first = cluster.submit(graph, RunOptions.DEFAULT);
    cluster.submit(flow("g", job("b")));
    cluster.succeed("a");
    assertThat(cluster.run(first).status()).isEqualTo(Status.SUCCEEDED);
    assertThat(cluster.running()).containsExactly("b");
  }

  @ParameterizedTest
  @CsvSource({
    "day, ${missing}",
    "day, $(1 +)",
    "timeout, soon",
    "working.dir, elsewhere",
    "user.to.proxy, etl",
    "job.dump.properties, true",
    "headway.type.version, 9"
  })
  void itsWorkerGetsOneWithAnythingToResolveOrCheck(String key, String value) {
    cluster.submit(flow("f", job("a"), noop("own", "a").with(key, value), noop("plain", "a")));
    cluster.succeed("a");
    assertThat(cluster.running()).containsExactly("own");
  }

  @Test
  void itsWorkerGetsOneWhoseParentsOutputHasAReference() {
    cluster.submit(flow("f", job("a"), noop("join", "a")));
    cluster.succeedWith("a", Map.of("day", "${missing}"));
    assertThat(cluster.running()).containsExactly("join");
  }

  @Test
  void itsWorkerGetsOneWhoseTypeTheSiteHasReplaced() {
    worker.setSources(source("jobtypes/own.jar"));
    cluster.submit(flow("f", job("a"), noop("join", "a")));
    cluster.succeed("a");
    assertThat(cluster.running()).containsExactly("join");
  }

  @Test
  void aPausedRunDoesNotEndIt() {
    cluster.submit(flow("f", job("a"), noop("join", "a")));
    cluster.control(RunControl.PAUSE);
    cluster.succeed("a");
    assertThat(cluster.node("join").status().isFinal()).isFalse();
    cluster.control(RunControl.RESUME);
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED, join SUCCEEDED");
  }
}
