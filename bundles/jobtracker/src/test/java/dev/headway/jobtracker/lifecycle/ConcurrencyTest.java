package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConcurrencyTest {
  private static final NodeSpec FLOW = flow("f", job("a"));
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
    TestCluster cluster = TestCluster.withoutWorkers();
    long first = cluster.submit(FLOW);
    cluster.restartTracker();
    assertThatThrownBy(() -> cluster.submit(FLOW))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.kind()).isEqualTo(RefusedException.Kind.CONFLICT))
        .hasMessageContaining("already running, as run " + first);
    cluster.cancel();
    assertThat(cluster.submit(FLOW)).isEqualTo(first + 1);
  }

  @Test
  void skipLooksOnlyAtTheSameFlow() {
    TestCluster cluster = TestCluster.withSlots(2);
    cluster.submit(FLOW);
    cluster.submit(flow("other", job("b")));
    assertThat(cluster.running()).containsExactly("a", "b");
  }

  @Test
  void ignoreRunsAlongside() {
    TestCluster cluster = TestCluster.withSlots(2);
    cluster.submit(FLOW);
    cluster.submit(FLOW, ALONGSIDE);
    assertThat(cluster.running()).containsExactly("a", "a");
  }
}
