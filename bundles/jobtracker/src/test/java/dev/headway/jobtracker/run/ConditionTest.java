package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.jobtracker.fake.Bench;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests how a run evaluates conditions on job outputs. */
class ConditionTest {
  private final Bench bench = Bench.withSlots(4);

  private void gate(String condition) {
    bench.submit(flow("f", job("check"), job("publish", "check").when(condition)));
  }

  @Test
  void aFalseConditionShowsTheValuesThatItSaw() {
    gate("${check:pct} < '2.5' || ${check:mode} == 'force'");
    bench.succeedWith("check", Map.of("pct", "10.4"));

    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: check SUCCEEDED, publish CANCELLED");
    assertThat(bench.node("publish").reason())
        .endsWith(", where ${check:pct} is '10.4', ${check:mode} is missing.");
  }

  @Test
  void aReasonShowsNoSecret() {
    gate("${check:token} == 'x'");
    bench.succeedWith("check", Map.of("token", "hunter2-hunter2"));

    assertThat(bench.node("publish").reason()).contains(Masks.MASK).doesNotContain("hunter2");
  }

  @Test
  void aMissingNumberFailsTheRunAndNamesTheOutputsThatExist() {
    gate("${check:bad} == 0");
    bench.succeedWith("check", Map.of("bad_rows", "3", "rows", "9"));

    assertThat(bench.statuses()).isEqualTo("FAILED: check SUCCEEDED, publish FAILED");
    assertThat(bench.node("publish").reason())
        .isEqualTo(
            "Its condition compares ${check:bad} with a number, but it is missing. The outputs of check are: bad_rows, rows.");
  }

  @Test
  void textInThePlaceOfANumberFailsTheRunEvenWithAHandler() {
    bench.submit(
        flow(
            "f",
            job("check"),
            job("other"),
            job("publish", "check").when("${check:n} > 0"),
            job("alert", "publish").when("one_failed")));
    bench.succeed("other");
    bench.succeedWith("check", Map.of("n", "n/a"));

    assertThat(bench.run().status()).isEqualTo(Status.FAILED);
    assertThat(bench.node("publish").reason()).contains("it is 'n/a'");

    bench.control("other", JobControl.RERUN);
    bench.succeed("other", "alert");
    assertThat(bench.run().status()).isEqualTo(Status.FAILED);
  }

  @Test
  void aNumberFromAJobThatDidNotSucceedCancelsTheNode() {
    bench.submit(
        flow("f", job("check"), job("publish", "check").when("${check:n} > 0")),
        RunOptions.DEFAULT.withDisabled(List.of("check")));

    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: check SKIPPED, publish CANCELLED");
    assertThat(bench.node("publish").reason()).endsWith("but check did not succeed.");
  }

  @Test
  void aRetryDoesNotGetAFlowPastItsCondition() {
    bench.submit(
        flow("f", job("check"), flow("inner", job("x")).after("check").when("${check:n} > 0")));
    bench.succeed("check");

    bench.control(RunControl.RETRY);
    assertThat(bench.statuses()).isEqualTo("FAILED: check SUCCEEDED, inner FAILED, inner:x READY");

    bench.control("check", JobControl.RERUN);
    bench.succeedWith("check", Map.of("n", "1"));
    assertThat(bench.running()).containsExactly("x");
  }

  @Test
  void anOutputOfAJobThatIsStillRunningIsNotTakenForNull() {
    bench.submit(flow("f", job("a"), job("slow"), job("b", "a").when("${slow:mode} != 'stop'")));
    bench.succeed("a");

    assertThat(bench.node("b").status()).isEqualTo(Status.FAILED);
    assertThat(bench.node("b").reason()).contains("slow has not ended");
  }

  @Test
  void aNullOutputUnsetsTheFlowsDefault() {
    bench.submit(flow("f", job("a"), job("b", "a")).with("target", "prod"));
    bench.succeedWith("a", Map.of(JobOutputs.nullMarker("target"), ""));

    assertThat(bench.properties("b")).doesNotContainKeys("target", JobOutputs.nullMarker("target"));
  }
}
