package dev.headway.jobtracker.dispatch;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.run.RunControl;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.Sketch;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InstantJobsTest {
  private final Bench bench = Bench.withoutWorkers();

  @BeforeEach
  void connectAWorkerWithOneSlot() {
    FakeWorker worker = new FakeWorker("w1", 1);
    worker.offer("command", "noop");
    bench.connect(worker);
  }

  private static Sketch noop(String name, String... parents) {
    return job(name, parents).ofType("noop");
  }

  @Test
  void oneRunsOnAFullWorkerAndLeavesTheSlotToOthers() {
    bench.submit(flow("f", job("a"), job("b", "a"), noop("join", "a"), job("c", "b")));

    bench.succeed("a");
    assertThat(bench.running()).containsExactlyInAnyOrder("b", "join");

    bench.succeed("b");
    assertThat(bench.running()).containsExactlyInAnyOrder("c", "join");
  }

  @Test
  void oneThatAControlLetsGoNeedsNoNewsFromItsFullWorker() {
    long paused = bench.submit(flow("f", job("a"), noop("join", "a")));
    bench.control(RunControl.PAUSE);
    bench.submit(flow("g", job("long"), job("next")));
    bench.succeed("a");

    bench.control(paused, RunControl.RESUME);
    assertThat(bench.running()).containsExactlyInAnyOrder("long", "join");
  }

  @Test
  void oneThatAPoolLetsGoSaysThatItWaitsForItsFullWorkersHeartbeat() {
    bench.submit(
        flow("f", job("a"), job("long", "a"), noop("join", "a").with("headway.pool", "late")));
    bench.succeed("a");

    bench.changeRules(rules -> rules.withPool("late", 1));
    assertThat(bench.node("join").reason())
        .isEqualTo("Waiting for the next heartbeat of worker w1.");

    bench.report();
    assertThat(bench.running()).containsExactlyInAnyOrder("long", "join");
  }

  @Test
  void theOneThatPlacesARunWaitsForASlot() {
    bench.submit(flow("f", job("a")));
    bench.submit(flow("g", noop("start")));
    assertThat(bench.running()).containsExactly("a");

    bench.succeed("a");
    assertThat(bench.running()).containsExactly("start");
  }

  @Test
  void aWorkerTakesOnlySoManyAtOnceAndTheNextIsToldWhy() {
    List<Sketch> jobs = new ArrayList<>(List.of(job("a")));
    IntStream.rangeClosed(0, WorkerState.MOST_INSTANT)
        .forEach(number -> jobs.add(noop("n%03d".formatted(number), "a")));
    bench.submit(flow("f", jobs));
    String last = jobs.get(jobs.size() - 1).name();

    bench.succeed("a");
    assertThat(bench.running()).hasSize(WorkerState.MOST_INSTANT).doesNotContain(last);
    assertThat(bench.node(last).reason())
        .isEqualTo("Waiting for its turn: a worker takes 50 jobs that need no slot at a time.");

    bench.succeed("n000");
    assertThat(bench.running()).hasSize(WorkerState.MOST_INSTANT).contains(last);
  }

  @Test
  void aPoolStillCountsThem() {
    bench.changeRules(rules -> rules.withPool("single", 1));
    bench.submit(
        flow("f", job("a"), noop("b", "a"), noop("c", "a")).with("headway.pool", "single"));

    bench.succeed("a");
    assertThat(bench.running()).containsExactly("b");
    assertThat(bench.load().pools()).containsEntry("single", new ClusterProtocol.Usage(1, 1));

    bench.succeed("b");
    assertThat(bench.running()).containsExactly("c");
  }

  @Test
  void aRestartLosesNoneAndGivesNoneASlot() {
    bench.submit(flow("f", job("a"), noop("b", "a"), noop("c", "a"), job("d", "b", "c")));
    bench.succeed("a");

    bench.restartAndReconnect();
    assertThat(bench.running()).containsExactlyInAnyOrder("b", "c");

    bench.submit(flow("g", job("other")));
    assertThat(bench.running()).containsExactlyInAnyOrder("b", "c", "other");

    bench.succeed("other", "b", "c");
    assertThat(bench.running()).containsExactly("d");
  }
}
