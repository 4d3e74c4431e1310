package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryTest {
  private final TestCluster cluster = TestCluster.withSlots(1);

  @Test
  void retriesAreExtraAttemptsAndEarlierOnesStayOnRecord() {
    cluster.submit(flow("f", job("a").with("retries", "2")));
    cluster.fail("a");
    cluster.fail("a");
    assertThat(cluster.properties("a")).containsEntry("azkaban.job.attempt", "2");
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
    assertThat(cluster.node("a").pastAttempts())
        .map(past -> past.attempt() + " " + past.status())
        .containsExactly("0 FAILED", "1 FAILED");
  }

  @Test
  void retriesAndBackoffAreInheritedResolvedAndTrimmed() {
    cluster.submit(
        flow("f", flow("inner", job("a")).with("retries", "${tries} "))
            .with("tries", "1")
            .with("retry.backoff", " ${tries}500 "));
    cluster.fail("a");
    cluster.advanceTime(Duration.ofMillis(1499));
    assertThat(cluster.running()).isEmpty();
    cluster.advanceTime(Duration.ofMillis(1));
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("FAILED: inner FAILED, inner:a FAILED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"many", "-1", "", "${undefined}", "99999999999999999999"})
  void aCountThatCannotBeReadMeansNoRetry(String retries) {
    cluster.submit(flow("f", job("a").with("retries", retries)));
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("FAILED: a FAILED");
  }

  @Test
  void aBackoffHoldsNoSlot() {
    cluster.submit(
        flow("f", job("a").with("retries", "1").with("retry.backoff", "60000"), job("b")));
    cluster.fail("a");
    assertThat(cluster.statuses()).isEqualTo("RUNNING: a QUEUED, b RUNNING");
  }

  @Test
  void succeedOnFailureCountsAsASuccessWithNoRetry() {
    cluster.submit(
        flow(
            "f",
            job("a").with("retries", "2").with("job.succeed.on.failure", "true"),
            job("b", "a")));
    cluster.fail("a");
    cluster.succeed("b");
    assertThat(cluster.statuses()).isEqualTo("SUCCEEDED: a FAILED_SUCCEEDED, b SUCCEEDED");
  }
}
