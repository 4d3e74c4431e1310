package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.Sketch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConcurrencyTest {
  private static final Sketch FLOW = flow("f", job("a"));
  private static final RunOptions ALONGSIDE =
      new RunOptions(
          FailureAction.FINISH_CURRENTLY_RUNNING,
          false,
          RunOptions.Concurrency.IGNORE,
          0,
          List.of(),
          Map.of(),
          Map.of(),
          MailOptions.DEFAULT);

  @Test
  void skipRefusesARunWhileAnotherIsEvenWaitingAndCreatesNothing() {
    Bench bench = Bench.withoutWorkers();
    long first = bench.submit(FLOW);
    bench.restartTracker();
    assertThatThrownBy(() -> bench.submit(FLOW))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.kind()).isEqualTo(RefusedException.Kind.CONFLICT))
        .hasMessageContaining("already running, as run " + first);
    bench.cancel();
    assertThat(bench.submit(FLOW)).isEqualTo(first + 1);
  }

  @Test
  void skipLooksOnlyAtTheSameFlow() {
    Bench bench = Bench.withSlots(2);
    bench.submit(FLOW);
    bench.submit(flow("other", job("b")));
    assertThat(bench.running()).containsExactly("a", "b");
  }

  @Test
  void ignoreRunsAlongside() {
    Bench bench = Bench.withSlots(2);
    bench.submit(FLOW);
    bench.submit(FLOW, ALONGSIDE);
    assertThat(bench.running()).containsExactly("a", "a");
  }
}
