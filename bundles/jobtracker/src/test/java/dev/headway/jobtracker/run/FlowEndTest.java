package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FlowEndTest {
  private final TestCluster cluster = TestCluster.withSlots(4);

  @Test
  void aRunSucceedsOnceAllItsEndNodesHave() {
    cluster.submit(flow("f", job("a"), job("b", "a"), job("c", "a")));
    cluster.succeed("a", "b");
    assertThat(cluster.run().status()).isEqualTo(Status.RUNNING);
    cluster.succeed("c");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a SUCCEEDED, b SUCCEEDED, c SUCCEEDED");
  }

  @Test
  void aRunThatIsFailingEndsFailedWhenItsLastJobDoes() {
    cluster.submit(flow("f", job("a"), job("b")));
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("FAILED_FINISHING: a FAILED, b RUNNING");
    cluster.succeed("b");
    assertThat(cluster.run().status()).isEqualTo(Status.FAILED);
  }

  @Test
  void anEndNodeCutOffByAnExpectedFailureEndsTheRunKilled() {
    cluster.submit(flow("f", job("a"), job("b", "a").when("one_success")));
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("KILLED: a FAILED, b CANCELLED");
    assertThat(cluster.run().reason()).isEqualTo("A failure kept b from finishing.");
  }

  @Test
  void aBranchThatWasNotTakenLeavesTheRunHealthy() {
    cluster.submit(
        flow(
            "f",
            job("a"),
            job("full", "a").when("${a:rows} > 100"),
            job("more", "full"),
            job("small", "a").when("${a:rows} < 100")));
    cluster.succeedWith("a", Map.of("rows", "7"));
    cluster.succeed("small");
    assertThat(cluster.statuses())
        .isEqualTo("SUCCEEDED: a SUCCEEDED, full CANCELLED, more CANCELLED, small SUCCEEDED");
    assertThat(cluster.node("full").reason())
        .isEqualTo("Its condition is false: ${a:rows} > 100, where ${a:rows} is '7'.");
  }

  @Test
  void aBranchThatWasNotTakenIsNotBlamedOnAFailureThatWasDealtWith() {
    cluster.submit(
        flow("f", job("a"), job("b", "a").when("one_failed"), job("c", "b").when("one_failed")));
    cluster.fail("a");
    cluster.succeed("b");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a FAILED, b SUCCEEDED, c CANCELLED");
  }

  @Test
  void oneSuccessStillWaitsForAllParents() {
    cluster.submit(flow("f", job("a"), job("b"), job("c", "a", "b").when("one_success")));
    cluster.succeed("a");
    assertThat(cluster.running()).containsExactly("b");
    cluster.fail("b");
    assertThat(cluster.running()).containsExactly("c");
  }

  @Test
  void nodesInsideACancelledFlowStayAsTheyWere() {
    cluster.submit(flow("f", job("a"), flow("inner", job("b")).after("a")));
    cluster.advanceTime(Duration.ofSeconds(2));
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED, inner CANCELLED, inner:b READY");
    assertThat(cluster.node("inner").startTime())
        .isEqualTo(cluster.node("inner").endTime())
        .isEqualTo(cluster.site.clock.millis());
    assertThat(cluster.node("inner:b").reason()).isEqualTo("Its flow inner did not run.");
  }
}
