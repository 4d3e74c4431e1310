package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import dev.headway.jobtracker.fake.TestSite;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests every run control from every state that a run can be in. */
class RunControlTest {
  private static final NodeSpec FLOW = flow("f", job("a"), job("b"), job("c", "a"));

  private final TestCluster cluster = TestCluster.withSlots(2);

  enum State {
    HELD(cluster -> cluster.setAdmitting(false), cluster -> {}),
    WITHOUT_SLOT(cluster -> cluster.submit(flow("other", job("x"), job("y"))), cluster -> {}),
    RUNNING(cluster -> {}),
    PAUSED(
        cluster -> {
          cluster.control(RunControl.PAUSE);
          cluster.succeed("a");
        }),
    PAUSED_AND_FAILING(
        cluster -> {
          cluster.control(RunControl.PAUSE);
          cluster.fail("a");
        }),
    FAILING(cluster -> cluster.fail("a")),
    KILLING(TestCluster::cancel),
    SUCCEEDED(cluster -> cluster.succeed("a", "b", "c")),
    FAILED(
        cluster -> {
          cluster.fail("a");
          cluster.succeed("b");
        }),
    KILLED(
        cluster -> {
          cluster.cancel();
          cluster.confirmKills();
        });

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture no state.
    private final Consumer<TestCluster> reach;

    State(Consumer<TestCluster> after) {
      this(cluster -> {}, after);
    }

    State(Consumer<TestCluster> before, Consumer<TestCluster> after) {
      reach = before.andThen(cluster -> cluster.submit(FLOW)).andThen(after);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      HELD               | PAUSE  | PAUSED: a READY, b READY, c READY
      HELD               | RESUME | PREPARING: a READY, b READY, c READY
      HELD               | CANCEL | KILLED: a CANCELLED, b CANCELLED, c CANCELLED
      HELD               | RETRY  | Run 1 has no failed job to retry.
      WITHOUT_SLOT       | PAUSE  | PAUSED: a QUEUED, b QUEUED, c READY
      WITHOUT_SLOT       | RESUME | PREPARING: a QUEUED, b QUEUED, c READY
      WITHOUT_SLOT       | CANCEL | KILLED: a KILLED, b KILLED, c CANCELLED
      WITHOUT_SLOT       | RETRY  | Run 2 has no failed job to retry.
      RUNNING            | PAUSE  | PAUSED: a RUNNING, b RUNNING, c READY
      RUNNING            | RESUME | RUNNING: a RUNNING, b RUNNING, c READY
      RUNNING            | CANCEL | KILLING: a KILLING, b KILLING, c READY
      RUNNING            | RETRY  | Run 1 has no failed job to retry.
      PAUSED             | PAUSE  | PAUSED: a SUCCEEDED, b RUNNING, c READY
      PAUSED             | RESUME | RUNNING: a SUCCEEDED, b RUNNING, c RUNNING
      PAUSED             | CANCEL | KILLING: a SUCCEEDED, b KILLING, c CANCELLED
      PAUSED             | RETRY  | RUNNING: a SUCCEEDED, b RUNNING, c RUNNING
      PAUSED_AND_FAILING | PAUSE  | PAUSED: a FAILED, b RUNNING, c READY
      PAUSED_AND_FAILING | RESUME | FAILED_FINISHING: a FAILED, b RUNNING, c CANCELLED
      PAUSED_AND_FAILING | CANCEL | KILLING: a FAILED, b KILLING, c CANCELLED
      PAUSED_AND_FAILING | RETRY  | RUNNING: a RUNNING, b RUNNING, c READY
      FAILING            | PAUSE  | PAUSED: a FAILED, b RUNNING, c CANCELLED
      FAILING            | RESUME | FAILED_FINISHING: a FAILED, b RUNNING, c CANCELLED
      FAILING            | CANCEL | KILLING: a FAILED, b KILLING, c CANCELLED
      FAILING            | RETRY  | RUNNING: a RUNNING, b RUNNING, c READY
      KILLING            | PAUSE  | Run 1 is being killed. Wait for it to end.
      KILLING            | RESUME | KILLING: a KILLING, b KILLING, c READY
      KILLING            | CANCEL | KILLING: a KILLING, b KILLING, c READY
      KILLING            | RETRY  | Run 1 is being killed. Wait for it to end.
      SUCCEEDED          | PAUSE  | Run 1 is not running: it ended SUCCEEDED.
      SUCCEEDED          | RESUME | Run 1 is not running: it ended SUCCEEDED.
      SUCCEEDED          | CANCEL | Run 1 is not running: it ended SUCCEEDED.
      SUCCEEDED          | RETRY  | Run 1 is not running: it ended SUCCEEDED.
      FAILED             | PAUSE  | Run 1 is not running: it ended FAILED.
      FAILED             | RESUME | Run 1 is not running: it ended FAILED.
      FAILED             | CANCEL | Run 1 is not running: it ended FAILED.
      FAILED             | RETRY  | RUNNING: a RUNNING, b SUCCEEDED, c READY
      KILLED             | PAUSE  | Run 1 is not running: it ended KILLED.
      KILLED             | RESUME | Run 1 is not running: it ended KILLED.
      KILLED             | CANCEL | Run 1 is not running: it ended KILLED.
      KILLED             | RETRY  | RUNNING: a RUNNING, b RUNNING, c READY
      """)
  void fromEveryState(State state, RunControl control, String expected) {
    state.reach.accept(cluster);
    assertThat(cluster.outcomeOf(() -> cluster.control(control))).isEqualTo(expected);

    TestCluster restarted = TestCluster.withSlots(2);
    state.reach.accept(restarted);
    restarted.restartAndReconnect();
    assertThat(restarted.outcomeOf(() -> restarted.control(control))).isEqualTo(expected);
  }

  @Test
  void aPausedRunCannotEndAndSaysWhyItsJobsWait() {
    State.PAUSED.reach.accept(cluster);
    assertThat(cluster.run().reason()).isEqualTo("Paused by bob.");
    assertThat(cluster.node("c").reason()).isEqualTo("Waiting for the run to be resumed.");
    cluster.control(RunControl.RESUME);
    cluster.control(RunControl.PAUSE);
    cluster.succeed("b", "c");
    assertThat(cluster.statuses()).isEqualTo("PAUSED: a SUCCEEDED, b SUCCEEDED, c SUCCEEDED");
    cluster.control(RunControl.RESUME);
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aJobsOwnRetryWaitsForThePauseToEnd() {
    cluster.submit(flow("f", job("a").with("retries", "1")));
    cluster.control(RunControl.PAUSE);
    cluster.fail("a");
    assertThat(cluster.running()).isEmpty();
    cluster.control(RunControl.RESUME);
    assertThat(cluster.process("a").id().number()).isEqualTo(1);
  }

  @Test
  void aFailureUnderCancelImmediatelyLiftsThePause() {
    cluster.submit(FLOW, RunOptions.DEFAULT.withFailureAction(FailureAction.CANCEL_ALL));
    cluster.control(RunControl.PAUSE);
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("KILLING: a FAILED, b KILLING, c CANCELLED");
  }

  @Test
  void aRetryOfAFinishedRunKeepsOutputsAndEarlierAttempts() {
    cluster.submit(
        flow("f", job("a"), flow("inner", job("x"), job("y", "x")).after("a"), job("z", "inner")));
    cluster.succeedWith("a", Map.of("rows", "7"));
    cluster.succeedWith("x", Map.of("file", "x.csv"));
    cluster.fail("y");
    cluster.restartAndReconnect();
    cluster.control(RunControl.RETRY);
    assertThat(cluster.statuses())
        .isEqualTo(
            "RUNNING: a SUCCEEDED, inner RUNNING, inner:x SUCCEEDED, inner:y RUNNING, z READY");
    assertThat(cluster.properties("y"))
        .containsEntry("rows", "7")
        .containsEntry("file", "x.csv")
        .containsEntry("azkaban.job.attempt", "1");
    assertThat(cluster.node("inner:y").pastAttempts())
        .singleElement()
        .extracting(NodeView.PastAttempt::status)
        .isEqualTo(Status.FAILED);
    assertThat(cluster.run().endTime()).isEqualTo(-1);
    cluster.succeed("y", "z");
    assertThat(cluster.run().status()).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void aRetryLeavesDisabledJobsDisabledAndAHandlerThatRanAlone() {
    cluster.submit(
        flow(
            "f",
            job("a"),
            job("off", "a"),
            job("after", "off"),
            job("alarm", "a").when("one_failed")),
        RunOptions.DEFAULT
            .withDisabled(List.of("off"))
            .withFailureAction(FailureAction.FINISH_ALL_POSSIBLE));
    cluster.fail("a");
    cluster.succeed("alarm");
    cluster.control(RunControl.RETRY);
    cluster.succeed("a", "after");
    assertThat(cluster.statuses())
        .isEqualTo("SUCCEEDED: a SUCCEEDED, after SUCCEEDED, alarm SUCCEEDED, off SKIPPED");
  }

  @Test
  void aFinishedRunIsNotReopenedBesideARunThatItMustNotOverlap() {
    State.FAILED.reach.accept(cluster);
    cluster.submit(FLOW);
    assertThatThrownBy(() -> cluster.control(1, RunControl.RETRY))
        .hasMessageContaining("Run 1 cannot continue at the same time as run 2");
  }

  @Test
  void aRunThatOverrunsTheSitesLimitIsKilled() {
    TestCluster limited =
        new TestCluster(new TestSite(Map.of("azkaban.server.flow.max.running.minutes", "1")));
    limited.connect(new FakeWorker("w1", 1));
    limited.submit(flow("f", job("a")));
    limited.advanceTime(Duration.ofSeconds(59));
    assertThat(limited.run().status()).isEqualTo(Status.RUNNING);
    limited.advanceTime(Duration.ofSeconds(12));
    limited.confirmKills();
    assertThat(limited.run().reason()).contains("longer than the 1m");
    limited.control(RunControl.RETRY);
    limited.advanceTime(Duration.ofSeconds(30));
    assertThat(limited.run().status()).isEqualTo(Status.RUNNING);
  }
}
