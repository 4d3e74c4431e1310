package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.Sketch;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests failures after which the run continues. */
class UnhandledFailureTest {
  private static final Sketch LOAD = job("load");
  private static final Sketch TIDY = job("tidy", "load").when("all_done");

  private final Bench bench = Bench.withSlots(4);

  @ParameterizedTest
  @EnumSource(FailureAction.class)
  void afterACleanUpAloneEverythingRunsAndTheRunFails(FailureAction action) {
    bench.submit(
        flow("f", LOAD, TIDY, job("report", "tidy")), RunOptions.DEFAULT.withFailureAction(action));
    bench.fail("load");
    bench.succeed("tidy", "report");

    assertThat(bench.statuses()).isEqualTo("FAILED: load FAILED, report SUCCEEDED, tidy SUCCEEDED");
    assertThat(bench.run().reason()).startsWith("Job load failed.").contains("all_done");
  }

  @Test
  void insideAFlowItFailsThatFlowAndTheRunButStopsNothing() {
    bench.submit(flow("f", flow("inner", LOAD, TIDY), job("after", "inner")));
    bench.fail("load");
    bench.succeedWith("tidy", Map.of("rows", "3"));

    assertThat(bench.properties("after")).containsEntry("rows", "3");
    bench.restartAndReconnect();
    bench.succeed("after");
    assertThat(bench.statuses())
        .isEqualTo(
            "FAILED: after SUCCEEDED, inner FAILED, inner:load FAILED, inner:tidy SUCCEEDED");
  }

  @Test
  void withAHandlerTheRunSucceedsAndSaysPastWhat() {
    bench.submit(flow("f", LOAD, TIDY, job("fallback", "load").when("one_failed")));
    bench.fail("load");
    bench.succeed("tidy", "fallback");

    assertThat(bench.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(bench.run().reason()).isEqualTo("It succeeded although load failed.");
  }

  @Test
  void aHandlerThatDidNotRunHandledNothing() {
    bench.submit(
        flow(
            "f",
            LOAD,
            job("alert", "load").when("one_failed && 1 == 2"),
            job("tidy", "alert", "load").when("all_done")));
    bench.fail("load");
    bench.succeed("tidy");

    assertThat(bench.run().status()).isEqualTo(Status.FAILED);
  }

  @Test
  void aJobThatMayFailLetsTheRunSucceedWhichSaysSo() {
    bench.submit(flow("f", LOAD.with("job.succeed.on.failure", "true"), TIDY));
    bench.fail("load");
    bench.succeed("tidy");

    assertThat(bench.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(bench.run().reason()).isEqualTo("It succeeded although load failed.");
  }

  @Test
  void aRetryRepeatsWhatRanWithoutTheFailedJobsWork() {
    bench.submit(flow("f", job("other"), LOAD, TIDY, job("report", "tidy")));
    bench.fail("load");
    bench.succeed("other", "tidy");
    assertThat(bench.outcomeOf(() -> bench.control(RunControl.RETRY)))
        .startsWith("report is RUNNING.");
    bench.succeed("report");

    bench.control(RunControl.RETRY);
    assertThat(bench.statuses())
        .isEqualTo("RUNNING: load RUNNING, other SUCCEEDED, report READY, tidy READY");
    bench.succeed("load", "tidy", "report");
    assertThat(bench.run().status()).isEqualTo(Status.SUCCEEDED);
    assertThat(bench.run().reason()).isNull();
  }
}
