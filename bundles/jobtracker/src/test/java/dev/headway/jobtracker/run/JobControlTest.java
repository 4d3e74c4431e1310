package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.Sketch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests every job control from every state that a job can be in. */
class JobControlTest {
  private final Bench bench = Bench.withSlots(1);

  /** Runs the chain a, b, c until job b is in the given state. */
  private static void reach(Bench bench, Status state) {
    boolean isDisabled = state == Status.DISABLED || state == Status.SKIPPED;
    Sketch middle =
        job("b", "a")
            .ofType(state == Status.QUEUED ? "absent" : "command")
            .with("job.succeed.on.failure", String.valueOf(state == Status.FAILED_SUCCEEDED));
    bench.submit(
        flow("f", job("a"), middle, job("c", "b")),
        RunOptions.DEFAULT.withDisabled(isDisabled ? List.of("b") : List.of()));
    if (state == Status.CANCELLED) {
      bench.fail("a");
    } else if (state != Status.READY && state != Status.DISABLED) {
      bench.succeed("a");
    }
    switch (state) {
      case KILLING, KILLED -> bench.control("b", JobControl.KILL);
      case FAILED, FAILED_SUCCEEDED -> bench.fail("b");
      case SUCCEEDED -> bench.succeed("b");
      default -> {}
    }
    if (state == Status.KILLED) {
      bench.confirmKills();
    } else if (state.isGood()) {
      bench.succeed("c");
    }
    assertThat(bench.node("b").status()).isEqualTo(state);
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
    reach(bench, state);
    assertThat(bench.outcomeOf(() -> bench.control("b", control))).startsWith(expected);

    Bench restarted = Bench.withSlots(1);
    reach(restarted, state);
    restarted.restartAndReconnect();
    assertThat(restarted.outcomeOf(() -> restarted.control("b", control))).startsWith(expected);
  }

  @Test
  void aKilledJobIsNotRetriedHoweverItEnds() {
    bench.submit(flow("f", job("a").with("retries", "3")));
    bench.control("a", JobControl.KILL);
    bench.fail("a");
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED");
  }

  @Test
  void aKilledJobCanBeHandledLikeAFailure() {
    bench.submit(flow("f", job("a"), job("b", "a").when("one_failed")));
    bench.control("a", JobControl.KILL);
    bench.confirmKills();
    bench.succeed("b");
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a KILLED, b SUCCEEDED");
  }

  @Test
  void aFailureThatWasLeftStandingStillFailsTheRun() {
    reach(bench, Status.CANCELLED);
    bench.control("b", JobControl.SUCCEED);
    bench.succeed("c");
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED, b SUCCEEDED, c SUCCEEDED");
    assertThat(bench.run().reason()).isEqualTo("Job a failed.");
    assertThat(bench.node("b").reason()).isEqualTo("Marked as succeeded by bob.");
  }

  @Test
  void aRerunInsideAFlowReachesWhatComesAfterTheFlowWithTheNewOutputs() {
    bench.submit(flow("f", flow("inner", job("x"), job("y", "x")), job("side"), job("z", "inner")));
    bench.succeed("side");
    bench.succeedWith("x", Map.of("from", "x"));
    bench.succeedWith("y", Map.of("rows", "1"));
    bench.succeed("z");
    bench.control("inner:y", JobControl.RERUN);
    assertThat(bench.statuses())
        .isEqualTo(
            "RUNNING: inner RUNNING, inner:x SUCCEEDED, inner:y RUNNING, side SUCCEEDED, z READY");
    assertThat(bench.properties("y")).containsEntry("from", "x");
    bench.succeedWith("y", Map.of("rows", "2"));
    assertThat(bench.properties("z")).containsEntry("rows", "2");
  }

  @Test
  void aRerunWaitsForWhatComesAfterToEnd() {
    reach(bench, Status.RUNNING);
    assertThat(bench.outcomeOf(() -> bench.control("a", JobControl.RERUN)))
        .startsWith("b is RUNNING. It comes after a");
  }

  @Test
  void onlyARerunTakesAFlow() {
    bench.submit(flow("f", flow("inner", job("x"))));
    assertThat(bench.outcomeOf(() -> bench.control("inner", JobControl.KILL)))
        .isEqualTo("inner is a flow. Choose one of its jobs.");
    assertThat(bench.outcomeOf(() -> bench.control("x", JobControl.KILL)))
        .isEqualTo("Run 1 has no job named 'x'.");
    bench.succeed("x");
    bench.control("inner", JobControl.RERUN);
    assertThat(bench.statuses()).isEqualTo("RUNNING: inner RUNNING, inner:x RUNNING");
  }
}
