package dev.headway.jobtracker.dispatch;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.WorkerView;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.graph.RunGraph;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  private static final long GIGABYTE = 1 << 30;
  private static final RunOptions ALONGSIDE =
      RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.IGNORE, 0);

  private final TestCluster cluster = TestCluster.withoutWorkers();
  private final FakeWorker first =
      cluster.connect(new FakeWorker("w1", 4).withResources(8 * GIGABYTE, null, "eu"));
  private final FakeWorker second =
      cluster.connect(new FakeWorker("w2", 4).withResources(16 * GIGABYTE, null, "gpu"));

  private List<Integer> loads() {
    return List.of(first.running().size(), second.running().size());
  }

  @Test
  void runsGoToWorkersInTurnAndARunsJobsStayTogetherUnlessItSpreads() {
    IntStream.range(0, 2).forEach(any -> cluster.submit(flow("f", job("a"), job("b")), ALONGSIDE));
    assertThat(first.running()).hasSize(2).map(process -> process.id().run().id()).containsOnly(1L);
    assertThat(second.running()).hasSize(2);

    cluster.submit(
        flow("wide", job("c"), job("d"), job("e"), job("g")).with("headway.spread", "true"));

    assertThat(loads()).containsExactly(4, 4);
  }

  @Test
  void aRunGoesWhereItsLaterJobsCanRunButADisabledJobAsksForNothing() {
    NodeSpec flow = flow("f", job("a"), job("b", "a").ofType("hive"));
    cluster.submit(flow, ALONGSIDE);
    assertThat(cluster.run().reason())
        .isEqualTo("Waiting for a worker that offers the job type 'hive'.");
    cluster.submit(flow, ALONGSIDE.withDisabled(List.of("b")));
    assertThat(loads()).containsExactly(1, 0);

    second.offer("command", "hive");
    cluster.report();
    cluster.submit(
        flow("g", job("c"), flow("inner", job("d")).with("headway.labels", "gpu").after("c")));

    assertThat(loads()).containsExactly(1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      headway.labels=arm                    | No worker can take it: it needs one with the label 'arm'.
      headway.labels=gpu,eu                 | No worker can take it: it needs one with the labels 'eu' and 'gpu'.
      headway.memory=64g                    | No worker can take it: it needs 64G of memory, and the largest worker has 16G.
      headway.memory=9g headway.labels=eu   | No worker can take it: none has all the job types, the labels and the memory that its run needs.
      useExecutor=w9                        | Waiting for the worker 'w9', which the run asks for and which is not connected.
      headway.pool=warehouse                | Waiting for an admin to make the pool 'warehouse'.
      """)
  void aJobThatFitsNowhereHasAReasonAndBlocksNoOther(String parameters, String reason) {
    cluster.submit(
        flow("f", job("a")),
        ALONGSIDE.withParameters(
            Stream.of(parameters.split(" "))
                .map(pair -> pair.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
    assertThat(cluster.run().reason()).isEqualTo(reason);

    cluster.submit(flow("g", job("b")));
    assertThat(cluster.running()).containsExactly("b");
  }

  @Test
  void useExecutorTakesAWorkersIdOrItsNumber() {
    Stream.of("w2", String.valueOf(WorkerView.numberOf("w2")))
        .forEach(
            name ->
                cluster.submit(
                    flow("f", job("a")), ALONGSIDE.withParameters(Map.of("useExecutor", name))));
    assertThat(loads()).containsExactly(0, 2);
  }

  @Test
  void memoryAndPoolsAreHeldThroughARestartUntilTheAttemptEnds() {
    cluster.changeRules(rules -> rules.withPool("warehouse", 1));
    cluster.submit(flow("pooled", job("p"), job("q")).with("headway.pool", "warehouse"));
    cluster.submit(flow("f", job("a"), job("b")).with("headway.memory", "10g"));
    cluster.restartAndReconnect();
    assertThat(cluster.running()).containsExactlyInAnyOrder("p", "a");
    assertThat(cluster.node("b").reason())
        .isEqualTo("Waiting for 10G of memory, which other jobs hold.");

    cluster.succeed("a", "p");

    assertThat(cluster.running()).containsExactlyInAnyOrder("q", "b");
  }

  @Test
  void aLargeCappedRunLeavesTheOtherSlotsToASmallOne() {
    TestCluster alone = TestCluster.withSlots(64);
    alone.submit(
        flow("large", IntStream.range(0, 500).mapToObj(number -> job("a" + number)).toList()),
        RunOptions.DEFAULT.withParameters(Map.of("flow.num.job.threads", "16")));
    alone.submit(flow("small", job("b"), job("c")));

    assertThat(alone.running()).hasSize(18).contains("b", "c");
  }

  @Test
  void aQueueRefusesUnlistedUsersAndAStoppedQueueOnlyFinishesItsRuns() {
    NodeSpec flow = flow("f", job("a"), job("b", "a")).with("headway.queue", "reports");
    assertThatThrownBy(() -> cluster.submit(flow))
        .hasMessageContaining("no such queue. These are: default.");
    cluster.changeRules(
        rules ->
            rules.withQueue(
                "reports", new ClusterRules.Queue(1, 9, true, Set.of("ann"), Set.of())));
    assertThatThrownBy(() -> cluster.submit(flow))
        .hasMessageContaining("takes no runs of user bob");
    cluster.changeRules(
        rules ->
            rules.withQueue(
                "reports", new ClusterRules.Queue(1, 9, true, Set.of("ann"), Set.of("Sales"))));
    cluster.submit(flow);
    cluster.changeRules(
        rules ->
            rules.withQueue("reports", new ClusterRules.Queue(1, 9, false, Set.of(), Set.of())));

    assertThatThrownBy(() -> cluster.submit(flow, ALONGSIDE)).hasMessageContaining("is stopped");
    cluster.succeed("a");
    assertThat(cluster.running()).containsExactly("b");
  }

  @Test
  void aDrainingWorkerFinishesItsRunsAndOneThatIsShortOfDiskSaysSo() {
    cluster.submit(flow("old", job("a"), job("b", "a")));
    cluster.changeRules(rules -> rules.withStanding("w1", ClusterRules.Standing.DRAINING));
    second.withResources(-1, "has less than 100M of disk free", "gpu");
    cluster.restartAndReconnect();
    cluster.submit(flow("f", job("c")));
    assertThat(cluster.run().reason()).isEqualTo("Waiting for worker w1, which is draining.");
    cluster.submit(flow("g", job("d").with("headway.labels", "gpu")));
    assertThat(cluster.run().reason())
        .isEqualTo("Waiting for worker w2, which has less than 100M of disk free.");

    cluster.succeed("a", "b");

    assertThat(cluster.running()).isEmpty();
    assertThat(cluster.workers()).map(WorkerView::runs).containsExactly(0, 0);
  }

  @Test
  void aWorkerThatFailsJobsWhichSucceedElsewhereIsBlacklistedForAWhile() {
    RunGraph graph = cluster.site.upload(flow("f", job("a")).toProject(), "f");
    Consumer<String> runOn =
        worker -> cluster.submit(graph, ALONGSIDE.withParameters(Map.of("useExecutor", worker)));
    for (int round = 0; round < 9; round++) {
      runOn.accept("w1");
      cluster.fail("a");
      runOn.accept("w1");
      cluster.succeed("a");
    }
    for (int round = 0; round < 4; round++) {
      runOn.accept("w1");
      cluster.fail("a");
      runOn.accept("w2");
      cluster.succeed("a");
    }

    runOn.accept("w1");
    assertThat(cluster.run().reason())
        .isEqualTo(
            "Waiting for worker w1, which is blacklisted for failing jobs that succeed elsewhere.");
    cluster.advanceTime(Duration.ofMinutes(31));
    assertThat(loads()).containsExactly(1, 0);
  }
}
