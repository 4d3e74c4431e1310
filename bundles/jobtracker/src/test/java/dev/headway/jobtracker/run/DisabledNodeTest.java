package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class DisabledNodeTest {
  private final TestCluster cluster = TestCluster.withSlots(4);

  private static RunOptions disabling(String... nestedIds) {
    return RunOptions.DEFAULT
        .withFailureAction(FailureAction.FINISH_ALL_POSSIBLE)
        .withDisabled(List.of(nestedIds));
  }

  @Test
  void aDisabledJobWaitsForItsParentsAndThenCountsAsASuccess() {
    cluster.submit(
        flow("f", job("a"), job("b", "a").when("one_failed"), job("c", "b")), disabling("b"));
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a RUNNING, b DISABLED, c READY");
    cluster.succeed("a", "c");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED, b SKIPPED, c SUCCEEDED");
  }

  @Test
  void aFailurePassesThroughDisabledJobs() {
    cluster.submit(
        flow(
            "f",
            job("a"),
            job("b", "a"),
            job("c", "b"),
            job("load", "c"),
            job("rescue", "c").when("one_failed")),
        disabling("b", "c"));
    cluster.fail("a");
    cluster.succeed("rescue");
    assertThat(cluster.statuses())
        .isEqualTo("FAILED: a FAILED, b SKIPPED, c SKIPPED, load CANCELLED, rescue SUCCEEDED");
    assertThat(cluster.node("load").reason())
        .isEqualTo("It depends on c, which was skipped after a failure.");
  }

  @Test
  void aDisabledFlowIsSkippedWhole() {
    cluster.submit(flow("f", flow("inner", job("a"))), disabling("inner"));
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: inner SKIPPED, inner:a READY");
  }

  @Test
  void aNestedIdDisablesOneJobInsideAFlow() {
    cluster.submit(
        flow("f", job("a"), flow("inner", job("a"), job("b", "a"))), disabling("inner:a"));
    assertThat(cluster.statuses())
        .isEqualTo("RUNNING: a RUNNING, inner RUNNING, inner:a SKIPPED, inner:b RUNNING");
  }
}
