package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FailureActionTest {
  private final Bench bench = Bench.withSlots(2);

  /**
   * Fails job a while b runs, and c and d are queued for slots. The other jobs still wait for their
   * parents.
   */
  private void failUnder(FailureAction action) {
    bench.submit(
        flow(
            "f",
            job("a"),
            job("b"),
            job("c"),
            job("d"),
            job("next", "b"),
            job("rescue", "a").when("one_failed"),
            job("stuck", "a")),
        RunOptions.DEFAULT.withFailureAction(action));
    bench.fail("a");
  }

  @Test
  void finishCurrentLetsRunningAndQueuedJobsFinishAndCancelsAllOthers() {
    failUnder(FailureAction.FINISH_CURRENTLY_RUNNING);
    assertThat(bench.run().status()).isEqualTo(Status.FAILED_FINISHING);
    bench.succeed("b", "c", "d");
    assertThat(bench.statuses())
        .isEqualTo(
            "FAILED: a FAILED, b SUCCEEDED, c SUCCEEDED, d SUCCEEDED, next CANCELLED, rescue CANCELLED, stuck CANCELLED");
    assertThat(bench.run().reason()).isEqualTo("Job a failed.");
  }

  @Test
  void cancelImmediatelyKillsRunningAndQueuedJobsAndEndsKilled() {
    failUnder(FailureAction.CANCEL_ALL);
    assertThat(bench.run().status()).isEqualTo(Status.KILLING);
    bench.confirmKills();
    assertThat(bench.statuses())
        .isEqualTo(
            "KILLED: a FAILED, b KILLED, c KILLED, d KILLED, next CANCELLED, rescue CANCELLED, stuck CANCELLED");
  }

  @Test
  void finishPossibleRunsWhateverStillHasItsCondition() {
    failUnder(FailureAction.FINISH_ALL_POSSIBLE);
    bench.succeed("b", "c", "d", "rescue", "next");
    assertThat(bench.statuses())
        .isEqualTo(
            "FAILED: a FAILED, b SUCCEEDED, c SUCCEEDED, d SUCCEEDED, next SUCCEEDED, rescue SUCCEEDED, stuck CANCELLED");
  }

  @ParameterizedTest
  @CsvSource({"FINISH_CURRENTLY_RUNNING, FAILED", "FINISH_ALL_POSSIBLE, RUNNING"})
  void onlyFinishPossibleRetriesOnceTheRunHasFailed(FailureAction action, Status expected) {
    bench.submit(
        flow("f", job("a"), job("b").with("retries", "3")),
        RunOptions.DEFAULT.withFailureAction(action));
    bench.fail("a");
    bench.fail("b");
    assertThat(bench.node("b").status()).isEqualTo(expected);
  }

  @Test
  void cleanupBelowAFailedGrandparentRunsUnderFinishPossibleAndTheRunStillFails() {
    bench.submit(
        flow("f", job("a"), job("b", "a"), job("c", "b").when("all_done")),
        RunOptions.DEFAULT.withFailureAction(FailureAction.FINISH_ALL_POSSIBLE));
    bench.fail("a");
    bench.succeed("c");
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED, c SUCCEEDED");
  }

  @Test
  void cleanupBelowAFailedGrandparentIsCancelledUnderFinishCurrentAndSaysWhy() {
    bench.submit(flow("f", job("a"), job("b", "a"), job("c", "b").when("all_done")));
    bench.fail("a");
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED, c CANCELLED");
    assertThat(bench.node("b").reason()).isEqualTo("It depends on a, which failed.");
    assertThat(bench.node("c").reason()).contains("finishCurrent");
  }

  @ParameterizedTest
  @EnumSource(FailureAction.class)
  void aFailureThatEveryChildExpectsDoesNotFailTheRun(FailureAction action) {
    bench.submit(
        flow("f", job("a"), job("b", "a").when("one_failed"), job("c", "a").when("all_done")),
        RunOptions.DEFAULT.withFailureAction(action));
    bench.fail("a");
    bench.succeed("b", "c");
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a FAILED, b SUCCEEDED, c SUCCEEDED");
  }

  @Test
  void aConditionOnAnEmbeddedFlowCannotRescueTheRun() {
    bench.submit(
        flow("f", flow("inner", job("a")), job("rescue", "inner").when("one_failed")),
        RunOptions.DEFAULT.withFailureAction(FailureAction.FINISH_ALL_POSSIBLE));
    bench.fail("a");
    bench.succeed("rescue");
    assertThat(bench.statuses())
        .isEqualTo("FAILED: inner FAILED, inner:a FAILED, rescue SUCCEEDED");
  }
}
