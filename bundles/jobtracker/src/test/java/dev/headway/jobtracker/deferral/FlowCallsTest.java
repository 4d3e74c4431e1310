package dev.headway.jobtracker.deferral;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.run.Status;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.worker.AttemptId;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FlowCallsTest {
  private final TestCluster cluster = TestCluster.withSlots(1);
  private AttemptId attempt;
  private FlowCalls.Callee callee;

  /** Returns the id of the called run. */
  private long call(Duration timeout, RunOptions options) {
    callee =
        new FlowCalls.Callee(
            cluster.site.upload(flow("g", job("inner")).toProject(), "g"), options);
    long caller = cluster.submit(flow("f", job("a"), job("b", "a")));
    cluster.defer("a", new Deferral.FlowCall("", "g", Map.of(), false), timeout);
    attempt = cluster.deferrals().unprepared().get(0).attempt();
    cluster.advanceTime(Duration.ofSeconds(1));
    cluster.withDeferrals(jobs -> jobs.calls().start(attempt, () -> callee));
    return caller + 1;
  }

  private long call() {
    return call(Duration.ZERO, RunOptions.DEFAULT);
  }

  private RunRecord.Submission submission(long run) {
    return cluster.site.store.run(run).orElseThrow().submission();
  }

  @Test
  void theRunHasTheCallersUserAndLogicalTimeAndGivesItsOutputs() {
    long called = call();
    assertThat(cluster.node("a").reason()).isEqualTo("Waiting for run %d of g.", called);
    assertThat(submission(called).user()).isEqualTo("bob");
    assertThat(submission(called).occasion()).isEqualTo(submission(called - 1).occasion());
    assertThat(submission(called).lineage()).isEqualTo(Lineage.calledBy(called - 1, "a"));

    cluster.succeedWith("inner", Map.of("rows", "7"));
    assertThat(cluster.properties("b")).containsEntry("rows", "7");
  }

  @Test
  void anAttemptStartsOneRunAcrossARestart() {
    long called = call();
    cluster.restartAndReconnect();
    cluster.withDeferrals(jobs -> jobs.calls().start(attempt, () -> callee));
    cluster.succeed("inner", "b");

    assertThat(cluster.site.store.run(called + 1)).isEmpty();
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED, b SUCCEEDED");
  }

  @Test
  void aFailureOfTheRunFailsTheJob() {
    long called = call();
    cluster.fail("inner");

    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
    assertThat(cluster.node("a").reason())
        .startsWith("Run " + called + " of g failed.")
        .contains("inner");
  }

  @Test
  void aKillReachesTheRunAndWaitsForItAcrossARestart() {
    long called = call();
    cluster.cancel();
    cluster.restartAndReconnect();
    assertThat(cluster.node("a").status()).isEqualTo(Status.KILLING);

    cluster.confirmKills();
    assertThat(cluster.run(called).status()).isEqualTo(Status.KILLED);
    assertThat(cluster.statuses()).isEqualTo("KILLED: a KILLED, b CANCELLED");
  }

  @Test
  void aKillOfTheRunKillsTheJob() {
    long called = call();
    cluster.control(called, RunControl.CANCEL);
    cluster.confirmKills();

    assertThat(cluster.node("a").status()).isEqualTo(Status.KILLED);
    assertThat(cluster.run().status().isFinal()).isTrue();
    assertThat(cluster.node("a").reason()).startsWith("Run " + called + " of g was killed.");
  }

  @Test
  void aTimeoutKillsTheRunAndFailsTheJob() {
    long called = call(Duration.ofSeconds(5), RunOptions.DEFAULT);
    cluster.advanceTime(Duration.ofSeconds(5));
    cluster.confirmKills();

    assertThat(cluster.run(called).status()).isEqualTo(Status.KILLED);
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b CANCELLED");
  }

  @Test
  void aRefusalFailsTheJob() {
    cluster.submit(flow("f", job("a")));
    cluster.defer("a", new Deferral.FlowCall("", "g", Map.of(), false), Duration.ZERO);
    cluster.withDeferrals(
        jobs ->
            jobs.calls()
                .start(
                    jobs.unprepared().get(0).attempt(),
                    () -> {
                      throw RefusedException.notFound("There is no flow g.");
                    }));

    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
    assertThat(cluster.node("a").reason())
        .isEqualTo("The flow was not started. There is no flow g.");
  }
}
