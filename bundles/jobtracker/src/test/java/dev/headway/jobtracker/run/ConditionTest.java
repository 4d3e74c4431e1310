package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests how a run evaluates conditions on job outputs. */
class ConditionTest {
  private final TestCluster cluster = TestCluster.withSlots(4);

  private void gate(String condition) {
    cluster.submit(flow("f", job("check"), job("publish", "check").when(condition)));
  }

  @Test
  void aFalseConditionShowsTheValuesThatItSaw() {
    gate("${check:pct} < '2.5' || ${check:mode} == 'force'");
    cluster.succeedWith("check", Map.of("pct", "10.4"));

    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: check SUCCEEDED, publish CANCELLED");
    assertThat(cluster.node("publish").reason())
        .endsWith(", where ${check:pct} is '10.4', ${check:mode} is missing.");
  }

  @Test
  void aReasonShowsNoSecret() {
    gate("${check:token} == 'x'");
    cluster.succeedWith("check", Map.of("token", "hunter2-hunter2"));

    assertThat(cluster.node("publish").reason()).contains(Masks.MASK).doesNotContain("hunter2");
  }

  @Test
  void aMissingNumberFailsTheRunAndNamesTheOutputsThatExist() {
    gate("${check:bad} == 0");
    cluster.succeedWith("check", Map.of("bad_rows", "3", "rows", "9"));

    assertThat(cluster.statuses()).isEqualTo("FAILED: check SUCCEEDED, publish FAILED");
    assertThat(cluster.node("publish").reason())
        .isEqualTo(
            "Its condition compares ${check:bad} with a number, but it is missing. The outputs of check are: bad_rows, rows.");
  }

  @Test
  void textInThePlaceOfANumberFailsTheRunEvenWithAHandler() {
    cluster.submit(
        flow(
            "f",
            job("check"),
            job("other"),
            job("publish", "check").when("${check:n} > 0"),
            job("alert", "publish").when("one_failed")));
    cluster.succeed("other");
    cluster.succeedWith("check", Map.of("n", "n/a"));

    assertThat(cluster.run().status()).isEqualTo(Status.FAILED);
    assertThat(cluster.node("publish").reason()).contains("it is 'n/a'");

    cluster.control("other", JobControl.RERUN);
    cluster.succeed("other", "alert");
    assertThat(cluster.run().status()).isEqualTo(Status.FAILED);
  }

  @Test
  void aNumberFromAJobThatDidNotSucceedCancelsTheNode() {
    cluster.submit(
        flow("f", job("check"), job("publish", "check").when("${check:n} > 0")),
        RunOptions.DEFAULT.withDisabled(List.of("check")));

    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: check SKIPPED, publish CANCELLED");
    assertThat(cluster.node("publish").reason()).endsWith("but check did not succeed.");
  }

  @Test
  void aRetryDoesNotGetAFlowPastItsCondition() {
    cluster.submit(
        flow("f", job("check"), flow("inner", job("x")).after("check").when("${check:n} > 0")));
    cluster.succeed("check");

    cluster.control(RunControl.RETRY);
    assertThat(cluster.statuses())
        .isEqualTo("FAILED: check SUCCEEDED, inner FAILED, inner:x READY");

    cluster.control("check", JobControl.RERUN);
    cluster.succeedWith("check", Map.of("n", "1"));
    assertThat(cluster.running()).containsExactly("x");
  }

  @Test
  void anOutputOfAJobThatIsStillRunningIsNotTakenForNull() {
    cluster.submit(flow("f", job("a"), job("slow"), job("b", "a").when("${slow:mode} != 'stop'")));
    cluster.succeed("a");

    assertThat(cluster.node("b").status()).isEqualTo(Status.FAILED);
    assertThat(cluster.node("b").reason()).contains("slow has not ended");
  }

  @Test
  void aNullOutputUnsetsTheFlowsDefault() {
    cluster.submit(flow("f", job("a"), job("b", "a")).with("target", "prod"));
    cluster.succeedWith("a", Map.of(JobOutputs.nullMarker("target"), ""));

    assertThat(cluster.properties("b"))
        .doesNotContainKeys("target", JobOutputs.nullMarker("target"));
  }
}
