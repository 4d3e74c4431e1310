package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests failures after which the run continues. */
class UnhandledFailureTest {
  private static final NodeSpec LOAD = job("load");
  private static final NodeSpec TIDY = job("tidy", "load").when("all_done");

  private final TestCluster cluster = TestCluster.withSlots(4);

  @ParameterizedTest
  @EnumSource(FailureAction.class)
  void afterACleanUpAloneEverythingRunsAndTheRunFails(FailureAction action) {
    cluster.submit(
        flow("f", LOAD, TIDY, job("report", "tidy")), RunOptions.DEFAULT.withFailureAction(action));
    cluster.fail("load");
    cluster.succeed("tidy", "report");

    assertThat(cluster.statuses())
        .isEqualTo("FAILED: load FAILED, report SUCCEEDED, tidy SUCCEEDED");
    assertThat(cluster.run().reason()).startsWith("Job load failed.").contains("all_done");
  }

  @Test
  void insideAFlowItFailsThatFlowAndTheRunButStopsNothing() {
    cluster.submit(flow("f", flow("inner", LOAD, TIDY), job("after", "inner")));
    cluster.fail("load");
    cluster.succeedWith("tidy", Map.of("rows", "3"));

    assertThat(cluster.properties("after")).containsEntry("rows", "3");
    cluster.restartAndReconnect();
    cluster.succeed("after");
    assertThat(cluster.statuses())
        .isEqualTo(
            "FAILED: after SUCCEEDED, inner FAILED, inner:load FAILED, inner:tidy SUCCEEDED");
  }

  @Test
  void withAHandlerTheRunSucceedsAndNamesTheFailedJob() {
    cluster.submit(flow("f", LOAD, TIDY, job("fallback", "load").when("one_failed")));
    cluster.fail("load");
    cluster.succeed("tidy", "fallback");

    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(cluster.run().reason()).isEqualTo("It succeeded although load failed.");
  }

  @Test
  void aHandlerThatDidNotRunHandledNothing() {
    cluster.submit(
        flow(
            "f",
            LOAD,
            job("alert", "load").when("one_failed && 1 == 2"),
            job("tidy", "alert", "load").when("all_done")));
    cluster.fail("load");
    cluster.succeed("tidy");

    assertThat(cluster.run().status()).isEqualTo(Status.FAILED);
  }

  @Test
  void aJobThatMayFailLetsTheRunSucceedWhichSaysSo() {
    cluster.submit(flow("f", LOAD.with("job.succeed.on.failure", "true"), TIDY));
    cluster.fail("load");
    cluster.succeed("tidy");

    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(cluster.run().reason()).isEqualTo("It succeeded although load failed.");
  }

  @Test
  void aRetryRepeatsWhatRanWithoutTheFailedJobsWork() {
    cluster.submit(flow("f", job("other"), LOAD, TIDY, job("report", "tidy")));
    cluster.fail("load");
    cluster.succeed("other", "tidy");
    assertThat(cluster.outcomeOf(() -> cluster.control(RunControl.RETRY)))
        .startsWith("report is RUNNING.");
    cluster.succeed("report");

    cluster.control(RunControl.RETRY);
    assertThat(cluster.statuses())
        .isEqualTo("RUNNING: load RUNNING, other SUCCEEDED, report READY, tidy READY");
    cluster.succeed("load", "tidy", "report");
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(cluster.run().reason()).isNull();
  }
}
