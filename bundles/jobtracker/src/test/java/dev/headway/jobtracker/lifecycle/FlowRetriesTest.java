package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.fake.TestSite;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.run.RunPolicy;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowRetriesTest {
  private final TestCluster cluster = TestCluster.withSlots(2);

  private void submit(Map<String, String> parameters) {
    cluster.submit(
        flow("f", job("a"), job("b", "a")), RunOptions.DEFAULT.withParameters(parameters));
  }

  @Test
  void aFailedRunIsFollowedByAsManyNewOnesAsItAllows() {
    submit(Map.of("flow.retry.statuses", "FAILED", "flow.max.retries", "2"));
    cluster.fail("a");
    assertThat(cluster.properties("a")).containsEntry("azkaban.flow.executionsource", "retry");
    cluster.fail("a");
    cluster.restartAndReconnect();
    cluster.fail("a");
    assertThat(cluster.running()).isEmpty();
    assertThat(cluster.site.store.run(2).orElseThrow().progress().retriedAs()).isEqualTo(3);
    assertThat(cluster.site.store.run(3).orElseThrow().submission().lineage())
        .isEqualTo(new Lineage(-1, 1, 2, 2));
  }

  @Test
  void theNewRunCanSkipWhatSucceeded() {
    submit(Map.of("flow.retry.statuses", "failed", "flow.retry.strategy", "disableSucceededNodes"));
    cluster.succeed("a");
    cluster.fail("b");
    assertThat(cluster.run(2).nodes())
        .map(NodeView::status)
        .containsExactly(Status.SKIPPED, Status.RUNNING);
  }

  @ParameterizedTest
  @CsvSource({"true, 2", "false, 1"})
  void executionStoppedMeansAnAttemptThatWasLost(boolean isLost, long runs) {
    submit(Map.of("allow.restart.on.execution.stopped", "true"));
    cluster.exit(
        cluster.process("a"), isLost ? Outcome.lost("Lost.") : Outcome.failed(1, "Failed."));
    assertThat(cluster.site.store.lastRunId()).isEqualTo(runs);
  }

  @Test
  void aRunThatAUserKilledIsNotRetried() {
    submit(Map.of("flow.retry.statuses", "FAILED"));
    cluster.cancel();
    cluster.confirmKills();
    assertThat(cluster.site.store.lastRunId()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "flow.retry.statuses, KILLED",
    "flow.retry.strategy, again",
    "flow.max.retries, -1",
    "flowPriority, high",
    "flow.num.job.threads, 0"
  })
  void aValueThatMeansNothingIsNamed(String key, String value) {
    RunGraph flow = new TestSite(Map.of()).upload(flow("f", job("a")).toProject(), "f");
    assertThatThrownBy(
            () -> RunPolicy.read(RunOptions.DEFAULT.withParameters(Map.of(key, value)), flow))
        .hasMessageContaining(key);
  }

  @Test
  void theJobsThatTheNewRunSkipsKeepTheirOutputs() {
    cluster.submit(
        flow("f", job("a"), job("b", "a").when("${a:go} == 'yes'")),
        RunOptions.DEFAULT.withParameters(
            Map.of(
                "flow.retry.statuses", "FAILED", "flow.retry.strategy", "disableSucceededNodes")));
    cluster.succeedWith("a", Map.of("go", "yes"));
    cluster.fail("b");
    cluster.restartAndReconnect();
    assertThat(cluster.properties("b")).containsEntry("go", "yes");
    assertThat(cluster.run(2).nodes().get(0).outputs()).containsEntry("go", "yes");
  }

  @Test
  void aJobThatAUserKilledStartsNoNewRun() {
    submit(Map.of("flow.retry.statuses", "FAILED"));
    cluster.control("a", JobControl.KILL);
    cluster.confirmKills();
    assertThat(cluster.site.store.lastRunId()).isEqualTo(1);
  }
}
