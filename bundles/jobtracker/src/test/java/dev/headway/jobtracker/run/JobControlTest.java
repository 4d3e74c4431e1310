package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests every job control from every state that a job can be in. */
class JobControlTest {
  private final TestCluster cluster = TestCluster.withSlots(1);

  /** Runs the chain a, b, c until job b is in the given state. */
  private static void reach(TestCluster cluster, Status state) {
    boolean isDisabled = state == Status.DISABLED || state == Status.SKIPPED;
    NodeSpec middle =
        job("b", "a")
            .ofType(state == Status.QUEUED ? "absent" : "command")
            .with("job.succeed.on.failure", String.valueOf(state == Status.FAILED_SUCCEEDED));
    cluster.submit(
        flow("f", job("a"), middle, job("c", "b")),
        RunOptions.DEFAULT.withDisabled(isDisabled ? List.of("b") : List.of()));
    if (state == Status.CANCELLED) {
      cluster.fail("a");
    } else if (state != Status.READY && state != Status.DISABLED) {
      cluster.succeed("a");
    }
    switch (state) {
      case KILLING, KILLED -> cluster.control("b", JobControl.KILL);
      case FAILED, FAILED_SUCCEEDED -> cluster.fail("b");
      case SUCCEEDED -> cluster.succeed("b");
      default -> {}
    }
    if (state == Status.KILLED) {
      cluster.confirmKills();
    } else if (state.isGood()) {
      cluster.succeed("c");
    }
    assertThat(cluster.node("b").status()).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      READY            | KILL    | b is READY. Only a job that is queued or running
      READY            | RERUN   | b is READY. Only a job that has ended
      READY            | SUCCEED | b is READY. Only a job that is queued, or that ended
      DISABLED         | KILL    | b is DISABLED. Only
      DISABLED         | RERUN   | b is DISABLED. Only
      DISABLED         | SUCCEED | b is DISABLED. Only
      QUEUED           | KILL    | FAILED: a SUCCEEDED, b KILLED, c CANCELLED
      QUEUED           | RERUN   | b is QUEUED. Only
      QUEUED           | SUCCEED | RUNNING: a SUCCEEDED, b SUCCEEDED, c RUNNING
      RUNNING          | KILL    | RUNNING: a SUCCEEDED, b KILLING, c READY
      RUNNING          | RERUN   | b is RUNNING. Only
      RUNNING          | SUCCEED | b is RUNNING. Only
      KILLING          | KILL    | RUNNING: a SUCCEEDED, b KILLING, c READY
      KILLING          | RERUN   | b is KILLING. Only
      KILLING          | SUCCEED | b is KILLING. Only
      SUCCEEDED        | KILL    | b is SUCCEEDED. Only
      SUCCEEDED        | RERUN   | RUNNING: a SUCCEEDED, b RUNNING, c READY
      SUCCEEDED        | SUCCEED | b is SUCCEEDED. Only
      FAILED_SUCCEEDED | KILL    | b is FAILED_SUCCEEDED. Only
      FAILED_SUCCEEDED | RERUN   | RUNNING: a SUCCEEDED, b RUNNING, c READY
      FAILED_SUCCEEDED | SUCCEED | b is FAILED_SUCCEEDED. Only
      SKIPPED          | KILL    | b is SKIPPED. Only
      SKIPPED          | RERUN   | RUNNING: a SUCCEEDED, b RUNNING, c READY
      SKIPPED          | SUCCEED | b is SKIPPED. Only
      FAILED           | KILL    | b is FAILED. Only
      FAILED           | RERUN   | RUNNING: a SUCCEEDED, b RUNNING, c READY
      FAILED           | SUCCEED | RUNNING: a SUCCEEDED, b SUCCEEDED, c RUNNING
      KILLED           | KILL    | b is KILLED. Only
      KILLED           | RERUN   | RUNNING: a SUCCEEDED, b RUNNING, c READY
      KILLED           | SUCCEED | RUNNING: a SUCCEEDED, b SUCCEEDED, c RUNNING
      CANCELLED        | KILL    | b is CANCELLED. Only
      CANCELLED        | RERUN   | b is CANCELLED. It depends on a, which failed. It would be cancelled again.
      CANCELLED        | SUCCEED | RUNNING: a FAILED, b SUCCEEDED, c RUNNING
      """)
  void fromEveryState(Status state, JobControl control, String expected) {
    reach(cluster, state);
    assertThat(cluster.outcomeOf(() -> cluster.control("b", control))).startsWith(expected);

    TestCluster restarted = TestCluster.withSlots(1);
    reach(restarted, state);
    restarted.restartAndReconnect();
    assertThat(restarted.outcomeOf(() -> restarted.control("b", control))).startsWith(expected);
  }

  @Test
  void aKilledJobIsNotRetriedHoweverItEnds() {
    cluster.submit(flow("f", job("a").with("retries", "3")));
    cluster.control("a", JobControl.KILL);
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
  }

  @Test
  void aKilledJobCanBeHandledLikeAFailure() {
    cluster.submit(flow("f", job("a"), job("b", "a").when("one_failed")));
    cluster.control("a", JobControl.KILL);
    cluster.confirmKills();
    cluster.succeed("b");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a KILLED, b SUCCEEDED");
  }

  @Test
  void aFailureThatWasNotRetriedStillFailsTheRun() {
    reach(cluster, Status.CANCELLED);
    cluster.control("b", JobControl.SUCCEED);
    cluster.succeed("c");
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, b SUCCEEDED, c SUCCEEDED");
    assertThat(cluster.run().reason()).isEqualTo("Job a failed.");
    assertThat(cluster.node("b").reason()).isEqualTo("Marked as succeeded by bob.");
  }

  @Test
  void aRerunInsideAFlowReachesWhatComesAfterTheFlowWithTheNewOutputs() {
    cluster.submit(
        flow("f", flow("inner", job("x"), job("y", "x")), job("side"), job("z", "inner")));
    cluster.succeed("side");
    cluster.succeedWith("x", Map.of("from", "x"));
    cluster.succeedWith("y", Map.of("rows", "1"));
    cluster.succeed("z");
    cluster.control("inner:y", JobControl.RERUN);
    assertThat(cluster.statuses())
        .isEqualTo(
            "RUNNING: inner RUNNING, inner:x SUCCEEDED, inner:y RUNNING, side SUCCEEDED, z READY");
    assertThat(cluster.properties("y")).containsEntry("from", "x");
    cluster.succeedWith("y", Map.of("rows", "2"));
    assertThat(cluster.properties("z")).containsEntry("rows", "2");
  }

  @Test
  void aRerunWaitsForWhatComesAfterToEnd() {
    reach(cluster, Status.RUNNING);
    assertThat(cluster.outcomeOf(() -> cluster.control("a", JobControl.RERUN)))
        .startsWith("b is RUNNING. It comes after a");
  }

  @Test
  void onlyARerunTakesAFlow() {
    cluster.submit(flow("f", flow("inner", job("x"))));
    assertThat(cluster.outcomeOf(() -> cluster.control("inner", JobControl.KILL)))
        .isEqualTo("inner is a flow. Choose one of its jobs.");
    assertThat(cluster.outcomeOf(() -> cluster.control("x", JobControl.KILL)))
        .isEqualTo("Run 1 has no job named 'x'.");
    cluster.succeed("x");
    cluster.control("inner", JobControl.RERUN);
    assertThat(cluster.statuses()).isEqualTo("RUNNING: inner RUNNING, inner:x RUNNING");
  }
}
