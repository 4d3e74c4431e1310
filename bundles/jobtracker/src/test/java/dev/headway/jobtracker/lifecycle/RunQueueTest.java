package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.fake.TestSite;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunQueueTest {
  private static final NodeSpec FLOW = flow("f", job("a"));
  private static final RunOptions ALONGSIDE =
      RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.IGNORE, 0);
  private static final RunOptions QUEUED =
      RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.QUEUE, 0);

  private static TestCluster site(int slots, Map<String, String> settings) {
    TestCluster cluster = new TestCluster(new TestSite(settings));
    cluster.connect(new FakeWorker("w1", slots));
    return cluster;
  }

  private static List<Long> runningRuns(TestCluster cluster) {
    return cluster.processes().map(process -> process.id().run().id()).toList();
  }

  private static RunOptions withPriority(int priority) {
    return ALONGSIDE.withParameters(Map.of("flowPriority", String.valueOf(priority)));
  }

  @Test
  void queuedRunsGoOneAtATimeInOrderThroughARestart() {
    TestCluster cluster = TestCluster.withSlots(5);
    IntStream.range(0, 3).forEach(i -> cluster.submit(FLOW, QUEUED));
    cluster.restartAndReconnect();
    assertThat(cluster.run(3).reason()).isEqualTo("Waiting for run 1 of the same flow.");
    cluster.fail("a");
    assertThat(runningRuns(cluster)).containsExactly(2L);
    cluster.control(2, RunControl.CANCEL);
    assertThat(cluster.run(3).status()).isEqualTo(Status.PREPARING);
    cluster.confirmKills();
    assertThat(runningRuns(cluster)).containsExactly(3L);
  }

  @Test
  void exactlyThirtyRunsOfAFlowGoAtOnceAndTheRestWait() {
    TestCluster cluster = TestCluster.withSlots(40);
    IntStream.range(0, 32).forEach(i -> cluster.submit(FLOW, ALONGSIDE));
    assertThat(cluster.running()).hasSize(30);
    assertThat(cluster.run().reason()).endsWith("at most 30 may run at once.");
    cluster.succeed("a");
    assertThat(runningRuns(cluster)).hasSize(30).endsWith(31L);
  }

  @Test
  void underAFlowsOwnCapTheHigherPriorityBeginsFirst() {
    TestCluster cluster =
        site(5, Map.of("azkaban.concurrent.runs.oneflow.whitelist", "other,f,9; SALES,f,1"));
    Stream.of(5, 1, 5, 9).forEach(priority -> cluster.submit(FLOW, withPriority(priority)));
    for (long next : List.of(1L, 4L, 3L, 2L)) {
      assertThat(runningRuns(cluster)).containsExactly(next);
      cluster.succeed("a");
    }
  }

  @Test
  void theHigherPriorityGetsTheNextSlot() {
    TestCluster cluster = TestCluster.withSlots(1);
    cluster.submit(flow("low", job("a"), job("b")));
    cluster.submit(flow("high", job("x"), job("y")), withPriority(6));
    cluster.succeed("a", "x");
    assertThat(cluster.running()).containsExactly("y");
  }

  @Test
  void aRunTakesNoMoreSlotsThanItMayAndHidesNoOtherRun() {
    TestCluster cluster = site(5, Map.of("flow.num.job.threads", "2"));
    NodeSpec wide = flow("f", job("a"), job("b"), job("c"));
    cluster.submit(wide, ALONGSIDE.withParameters(Map.of("flow.num.job.threads", "9")));
    cluster.submit(wide, ALONGSIDE.withParameters(Map.of("flow.num.job.threads", "1")));
    assertThat(runningRuns(cluster)).containsExactly(1L, 1L, 2L);
    assertThat(cluster.node("b").reason()).endsWith("flow.num.job.threads allows 1 at once.");
    cluster.control("a", JobControl.KILL);
    cluster.confirmKills();
    assertThat(runningRuns(cluster)).containsExactly(1L, 1L, 2L);
  }

  @Test
  void whileRunsMayNotBeginTheyAreAcceptedAndWait() {
    TestCluster cluster = TestCluster.withSlots(1);
    cluster.setAdmitting(false);
    cluster.submit(FLOW);
    cluster.restartAndReconnect();
    assertThat(cluster.run().reason()).isEqualTo("Waiting for an admin to let runs begin again.");
    cluster.setAdmitting(true);
    assertThat(cluster.running()).containsExactly("a");
  }

  @Test
  void aMalformedListOfCapsIsNamed() {
    assertThatThrownBy(
            () -> site(1, Map.of("azkaban.concurrent.runs.oneflow.whitelist", "sales,f")))
        .hasMessageContaining("'sales,f' is not a valid entry");
  }
}
