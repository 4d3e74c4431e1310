package dev.headway.jobtracker.dispatch;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.run.RunControl;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InstantJobsTest {
  private final TestCluster cluster = TestCluster.withoutWorkers();

  @BeforeEach
  void connectAWorkerWithOneSlot() {
    FakeWorker worker = new FakeWorker("w1", 1);
    worker.offer("command", "noop");
    cluster.connect(worker);
  }

  private static NodeSpec noop(String name, String... parents) {
    return job(name, parents).ofType("noop");
  }

  @Test
  void anInstantJobRunsOnAFullWorkerAndUsesNoSlot() {
    cluster.submit(flow("f", job("a"), job("b", "a"), noop("join", "a"), job("c", "b")));

    cluster.succeed("a");
    assertThat(cluster.running()).containsExactlyInAnyOrder("b", "join");

    cluster.succeed("b");
    assertThat(cluster.running()).containsExactlyInAnyOrder("c", "join");
  }

  @Test
  void anInstantJobReleasedByAControlNeedsNoHeartbeatFromItsFullWorker() {
    long paused = cluster.submit(flow("f", job("a"), noop("join", "a")));
    cluster.control(RunControl.PAUSE);
    cluster.submit(flow("g", job("long"), job("next")));
    cluster.succeed("a");

    cluster.control(paused, RunControl.RESUME);
    assertThat(cluster.running()).containsExactlyInAnyOrder("long", "join");
  }

  @Test
  void anInstantJobReleasedByAPoolWaitsForItsFullWorkersHeartbeat() {
    cluster.submit(
        flow("f", job("a"), job("long", "a"), noop("join", "a").with("headway.pool", "late")));
    cluster.succeed("a");

    cluster.changeRules(rules -> rules.withPool("late", 1));
    assertThat(cluster.node("join").reason())
        .isEqualTo("Waiting for the next heartbeat of worker w1.");

    cluster.report();
    assertThat(cluster.running()).containsExactlyInAnyOrder("long", "join");
  }

  @Test
  void anInstantJobThatPlacesARunWaitsForASlot() {
    cluster.submit(flow("f", job("a")));
    cluster.submit(flow("g", noop("start")));
    assertThat(cluster.running()).containsExactly("a");

    cluster.succeed("a");
    assertThat(cluster.running()).containsExactly("start");
  }

  @Test
  void aWorkerTakesOnlySoManyAtOnceAndTheNextIsToldWhy() {
    List<NodeSpec> jobs = new ArrayList<>(List.of(job("a")));
    IntStream.rangeClosed(0, WorkerState.MAX_INSTANT_JOBS)
        .forEach(number -> jobs.add(noop("n%03d".formatted(number), "a")));
    cluster.submit(flow("f", jobs));
    String last = jobs.get(jobs.size() - 1).name();

    cluster.succeed("a");
    assertThat(cluster.running()).hasSize(WorkerState.MAX_INSTANT_JOBS).doesNotContain(last);
    assertThat(cluster.node(last).reason())
        .isEqualTo("Waiting for a worker: each runs at most 50 jobs that need no slot at once.");

    cluster.succeed("n000");
    assertThat(cluster.running()).hasSize(WorkerState.MAX_INSTANT_JOBS).contains(last);
  }

  @Test
  void aPoolCountsInstantJobs() {
    cluster.changeRules(rules -> rules.withPool("single", 1));
    cluster.submit(
        flow("f", job("a"), noop("b", "a"), noop("c", "a")).with("headway.pool", "single"));

    cluster.succeed("a");
    assertThat(cluster.running()).containsExactly("b");
    assertThat(cluster.load().pools()).containsEntry("single", new ClusterProtocol.Usage(1, 1));

    cluster.succeed("b");
    assertThat(cluster.running()).containsExactly("c");
  }

  @Test
  void instantJobsSurviveARestartAndStillUseNoSlot() {
    cluster.submit(flow("f", job("a"), noop("b", "a"), noop("c", "a"), job("d", "b", "c")));
    cluster.succeed("a");

    cluster.restartAndReconnect();
    assertThat(cluster.running()).containsExactlyInAnyOrder("b", "c");

    cluster.submit(flow("g", job("other")));
    assertThat(cluster.running()).containsExactlyInAnyOrder("b", "c", "other");

    cluster.succeed("other", "b", "c");
    assertThat(cluster.running()).containsExactly("d");
  }
}
