package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.Site;
import dev.headway.jobtracker.fake.Sketch;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunQueueTest {
  private static final Sketch FLOW = flow("f", job("a"));
  private static final RunOptions ALONGSIDE =
      RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.IGNORE, 0);
  private static final RunOptions QUEUED =
      RunOptions.DEFAULT.withConcurrency(RunOptions.Concurrency.QUEUE, 0);

  private static Bench site(int slots, Map<String, String> settings) {
    Bench bench = new Bench(new Site(settings));
    bench.connect(new FakeWorker("w1", slots));
    return bench;
  }

  private static List<Long> runningRuns(Bench bench) {
    return bench.processes().map(process -> process.id().run().id()).toList();
  }

  private static RunOptions withPriority(int priority) {
    return ALONGSIDE.withParameters(Map.of("flowPriority", String.valueOf(priority)));
  }

  @Test
  void queuedRunsGoOneAtATimeInOrderThroughARestart() {
    Bench bench = Bench.withSlots(5);
    IntStream.range(0, 3).forEach(i -> bench.submit(FLOW, QUEUED));
    bench.restartAndReconnect();
    assertThat(bench.run(3).reason()).isEqualTo("Waiting for run 1 of the same flow.");
    bench.fail("a");
    assertThat(runningRuns(bench)).containsExactly(2L);
    bench.control(2, RunControl.CANCEL);
    assertThat(bench.run(3).status()).isEqualTo(Status.PREPARING);
    bench.confirmKills();
    assertThat(runningRuns(bench)).containsExactly(3L);
  }

  @Test
  void exactlyThirtyRunsOfAFlowGoAtOnceAndTheRestWait() {
    Bench bench = Bench.withSlots(40);
    IntStream.range(0, 32).forEach(i -> bench.submit(FLOW, ALONGSIDE));
    assertThat(bench.running()).hasSize(30);
    assertThat(bench.run().reason()).endsWith("it may have 30 at once.");
    bench.succeed("a");
    assertThat(runningRuns(bench)).hasSize(30).endsWith(31L);
  }

  @Test
  void underAFlowsOwnCapTheHigherPriorityBeginsFirst() {
    Bench bench =
        site(5, Map.of("azkaban.concurrent.runs.oneflow.whitelist", "other,f,9; SALES,f,1"));
    Stream.of(5, 1, 5, 9).forEach(priority -> bench.submit(FLOW, withPriority(priority)));
    for (long next : List.of(1L, 4L, 3L, 2L)) {
      assertThat(runningRuns(bench)).containsExactly(next);
      bench.succeed("a");
    }
  }

  @Test
  void theHigherPriorityGetsTheNextSlot() {
    Bench bench = Bench.withSlots(1);
    bench.submit(flow("low", job("a"), job("b")));
    bench.submit(flow("high", job("x"), job("y")), withPriority(6));
    bench.succeed("a", "x");
    assertThat(bench.running()).containsExactly("y");
  }

  @Test
  void aRunTakesNoMoreSlotsThanItMayAndHidesNoOtherRun() {
    Bench bench = site(5, Map.of("flow.num.job.threads", "2"));
    Sketch wide = flow("f", job("a"), job("b"), job("c"));
    bench.submit(wide, ALONGSIDE.withParameters(Map.of("flow.num.job.threads", "9")));
    bench.submit(wide, ALONGSIDE.withParameters(Map.of("flow.num.job.threads", "1")));
    assertThat(runningRuns(bench)).containsExactly(1L, 1L, 2L);
    assertThat(bench.node("b").reason()).endsWith("flow.num.job.threads allows 1 at once.");
    bench.control("a", JobControl.KILL);
    bench.confirmKills();
    assertThat(runningRuns(bench)).containsExactly(1L, 1L, 2L);
  }

  @Test
  void whileRunsMayNotBeginTheyAreAcceptedAndWait() {
    Bench bench = Bench.withSlots(1);
    bench.setAdmitting(false);
    bench.submit(FLOW);
    bench.restartAndReconnect();
    assertThat(bench.run().reason()).isEqualTo("Waiting for an admin to let runs begin again.");
    bench.setAdmitting(true);
    assertThat(bench.running()).containsExactly("a");
  }

  @Test
  void aMalformedListOfCapsIsNamed() {
    assertThatThrownBy(
            () -> site(1, Map.of("azkaban.concurrent.runs.oneflow.whitelist", "sales,f")))
        .hasMessageContaining("'sales,f' is not a valid entry");
  }
}
