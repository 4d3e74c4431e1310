package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FailureActionTest {
  private final TestCluster cluster = TestCluster.withSlots(2);

  /**
   * Fails job a while b runs, and c and d are queued for slots. The other jobs still wait for their
   * parents.
   */
  private void failUnder(FailureAction action) {
    cluster.submit(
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
    cluster.fail("a");
  }

  @Test
  void finishCurrentLetsRunningAndQueuedJobsFinishAndCancelsAllOthers() {
    failUnder(FailureAction.FINISH_CURRENTLY_RUNNING);
    assertThat(cluster.run().status()).isEqualTo(Status.FAILED_FINISHING);
    cluster.succeed("b", "c", "d");
    assertThat(cluster.statuses())
        .isEqualTo(
            "FAILED: a FAILED, b SUCCEEDED, c SUCCEEDED, d SUCCEEDED, next CANCELLED, rescue CANCELLED, stuck CANCELLED");
    assertThat(cluster.run().reason()).isEqualTo("Job a failed.");
  }

  @Test
  void cancelImmediatelyKillsRunningAndQueuedJobsAndEndsKilled() {
    failUnder(FailureAction.CANCEL_ALL);
    assertThat(cluster.run().status()).isEqualTo(Status.KILLING);
    cluster.confirmKills();
    assertThat(cluster.statuses())
        .isEqualTo(
            "KILLED: a FAILED, b KILLED, c KILLED, d KILLED, next CANCELLED, rescue CANCELLED, stuck CANCELLED");
  }

  @Test
  void finishPossibleRunsWhateverStillHasItsCondition() {
    failUnder(FailureAction.FINISH_ALL_POSSIBLE);
    cluster.succeed("b", "c", "d", "rescue", "next");
    assertThat(cluster.statuses())
        .isEqualTo(
            "FAILED: a FAILED, b SUCCEEDED, c SUCCEEDED, d SUCCEEDED, next SUCCEEDED, rescue SUCCEEDED, stuck CANCELLED");
  }

  @ParameterizedTest
  @CsvSource({"FINISH_CURRENTLY_RUNNING, FAILED", "FINISH_ALL_POSSIBLE, RUNNING"})
  void onlyFinishPossibleRetriesOnceTheRunHasFailed(FailureAction action, Status expected) {
    cluster.submit(
        flow("f", job("a"), job("b").with("retries", "3")),
        RunOptions.DEFAULT.withFailureAction(action));
    cluster.fail("a");
    cluster.fail("b");
    assertThat(cluster.node("b").status()).isEqualTo(expected);
  }

  @Test
  void cleanupBelowAFailedGrandparentRunsUnderFinishPossibleAndTheRunStillFails() {
    cluster.submit(
        flow("f", job("a"), job("b", "a"), job("c", "b").when("all_done")),
        RunOptions.DEFAULT.withFailureAction(FailureAction.FINISH_ALL_POSSIBLE));
    cluster.fail("a");
    cluster.succeed("c");
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED, c SUCCEEDED");
  }

  @Test
  void cleanupBelowAFailedGrandparentIsCancelledUnderFinishCurrentAndSaysWhy() {
    cluster.submit(flow("f", job("a"), job("b", "a"), job("c", "b").when("all_done")));
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED, c CANCELLED");
    assertThat(cluster.node("b").reason()).isEqualTo("It depends on a, which failed.");
    assertThat(cluster.node("c").reason()).contains("finishCurrent");
  }

  @ParameterizedTest
  @EnumSource(FailureAction.class)
  void aFailureThatEveryChildExpectsDoesNotFailTheRun(FailureAction action) {
    cluster.submit(
        flow("f", job("a"), job("b", "a").when("one_failed"), job("c", "a").when("all_done")),
        RunOptions.DEFAULT.withFailureAction(action));
    cluster.fail("a");
    cluster.succeed("b", "c");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a FAILED, b SUCCEEDED, c SUCCEEDED");
  }

  @Test
  void aConditionOnAnEmbeddedFlowCannotRescueTheRun() {
    cluster.submit(
        flow("f", flow("inner", job("a")), job("rescue", "inner").when("one_failed")),
        RunOptions.DEFAULT.withFailureAction(FailureAction.FINISH_ALL_POSSIBLE));
    cluster.fail("a");
    cluster.succeed("rescue");
    assertThat(cluster.statuses())
        .isEqualTo("FAILED: inner FAILED, inner:a FAILED, rescue SUCCEEDED");
  }
}
