package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import java.util.List;
import org.junit.jupiter.api.Test;

class DisabledNodeTest {
  private final Bench bench = Bench.withSlots(4);

  private static RunOptions disabling(String... nestedIds) {
    return RunOptions.DEFAULT
        .withFailureAction(FailureAction.FINISH_ALL_POSSIBLE)
        .withDisabled(List.of(nestedIds));
  }

  @Test
  void aDisabledJobWaitsForItsParentsAndThenCountsAsASuccess() {
    bench.submit(
        flow("f", job("a"), job("b", "a").when("one_failed"), job("c", "b")), disabling("b"));
    assertThat(bench.statuses()).isEqualTo("RUNNING: a RUNNING, b DISABLED, c READY");
    bench.succeed("a", "c");
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED, b SKIPPED, c SUCCEEDED");
  }

  @Test
  void aFailurePassesThroughDisabledJobs() {
    bench.submit(
        flow(
            "f",
            job("a"),
            job("b", "a"),
            job("c", "b"),
            job("load", "c"),
            job("rescue", "c").when("one_failed")),
        disabling("b", "c"));
    bench.fail("a");
    bench.succeed("rescue");
    assertThat(bench.statuses())
        .isEqualTo("FAILED: a FAILED, b SKIPPED, c SKIPPED, load CANCELLED, rescue SUCCEEDED");
    assertThat(bench.node("load").reason())
        .isEqualTo("It depends on c, which was skipped after a failure.");
  }

  @Test
  void aDisabledFlowIsSkippedWhole() {
    bench.submit(flow("f", flow("inner", job("a"))), disabling("inner"));
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: inner SKIPPED, inner:a READY");
  }

  @Test
  void aNestedIdDisablesOneJobInsideAFlow() {
    bench.submit(flow("f", job("a"), flow("inner", job("a"), job("b", "a"))), disabling("inner:a"));
    assertThat(bench.statuses())
        .isEqualTo("RUNNING: a RUNNING, inner RUNNING, inner:a SKIPPED, inner:b RUNNING");
  }
}
