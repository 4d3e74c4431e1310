package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.jobtracker.fake.Bench;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FlowEndTest {
  private final Bench bench = Bench.withSlots(4);

  @Test
  void aRunSucceedsOnceAllItsEndNodesHave() {
    bench.submit(flow("f", job("a"), job("b", "a"), job("c", "a")));
    bench.succeed("a", "b");
    assertThat(bench.run().status()).isEqualTo(Status.RUNNING);
    bench.succeed("c");
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED, b SUCCEEDED, c SUCCEEDED");
  }

  @Test
  void aRunThatIsFailingEndsFailedWhenItsLastJobDoes() {
    bench.submit(flow("f", job("a"), job("b")));
    bench.fail("a");
    assertThat(bench.statuses()).isEqualTo("FAILED_FINISHING: a FAILED, b RUNNING");
    bench.succeed("b");
    assertThat(bench.run().status()).isEqualTo(Status.FAILED);
  }

  @Test
  void anEndNodeCutOffByAnExpectedFailureEndsTheRunKilled() {
    bench.submit(flow("f", job("a"), job("b", "a").when("one_success")));
    bench.fail("a");
    assertThat(bench.statuses()).isEqualTo("KILLED: a FAILED, b CANCELLED");
    assertThat(bench.run().reason()).isEqualTo("A failure kept b from finishing.");
  }

  @Test
  void aBranchThatWasNotTakenLeavesTheRunHealthy() {
    bench.submit(
        flow(
            "f",
            job("a"),
            job("full", "a").when("${a:rows} > 100"),
            job("more", "full"),
            job("small", "a").when("${a:rows} < 100")));
    bench.succeedWith("a", Map.of("rows", "7"));
    bench.succeed("small");
    assertThat(bench.statuses())
        .isEqualTo("SUCCEEDED: a SUCCEEDED, full CANCELLED, more CANCELLED, small SUCCEEDED");
    assertThat(bench.node("full").reason())
        .isEqualTo("Its condition is false: ${a:rows} > 100, where ${a:rows} is '7'.");
  }

  @Test
  void aBranchThatWasNotTakenIsNotBlamedOnAFailureThatWasDealtWith() {
    bench.submit(
        flow("f", job("a"), job("b", "a").when("one_failed"), job("c", "b").when("one_failed")));
    bench.fail("a");
    bench.succeed("b");
    assertThat(bench.statuses()).isEqualTo("SUCCEEDED: a FAILED, b SUCCEEDED, c CANCELLED");
  }

  @Test
  void oneSuccessStillWaitsForAllParents() {
    bench.submit(flow("f", job("a"), job("b"), job("c", "a", "b").when("one_success")));
    bench.succeed("a");
    assertThat(bench.running()).containsExactly("b");
    bench.fail("b");
    assertThat(bench.running()).containsExactly("c");
  }

  @Test
  void nodesInsideACancelledFlowStayAsTheyWere() {
    bench.submit(flow("f", job("a"), flow("inner", job("b")).after("a")));
    bench.pass(Duration.ofSeconds(2));
    bench.fail("a");
    assertThat(bench.statuses()).isEqualTo("FAILED: a FAILED, inner CANCELLED, inner:b READY");
    assertThat(bench.node("inner").startTime())
        .isEqualTo(bench.node("inner").endTime())
        .isEqualTo(bench.site.clock.millis());
    assertThat(bench.node("inner:b").reason()).isEqualTo("Its flow inner did not run.");
  }
}
