package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlaMonitorTest {
  private final TestCluster cluster = TestCluster.withSlots(2);

  private void submit(NodeSpec flow, String job, boolean needsSuccess, boolean kills) {
    cluster.submit(
        flow,
        RunOptions.DEFAULT.withSla(
            new Sla(
                List.of(new Sla.Rule(job, needsSuccess, 10_000, true, kills)),
                List.of("ann@example.org"))));
  }

  private List<String> alerts() {
    return cluster.site.store.notices().stream()
        .map(notice -> ((Notice.RunUpdate) notice).run().alert())
        .toList();
  }

  @Test
  void aLateRunIsReportedOnceAcrossARestart() {
    submit(flow("f", job("a")), "", false, false);
    cluster.advanceTime(Duration.ofSeconds(9));
    cluster.restartAndReconnect();
    assertThat(alerts()).isEmpty();
    cluster.advanceTime(Duration.ofSeconds(2));
    cluster.restartAndReconnect();
    cluster.succeed("a");
    assertThat(alerts()).containsExactly("SLA missed: the run did not end within 10s.");
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 0"})
  void aFailureInsideAFlowBreaksOnlyASuccessRuleAndAtOnce(boolean needsSuccess, int alerts) {
    submit(flow("f", flow("inner", job("a"))), "inner:a", needsSuccess, false);
    cluster.fail("a");
    assertThat(alerts()).hasSize(alerts);
  }

  @Test
  void aKilledJobUsesItsRetriesAndTheRunIsKilledOnceTheOthersHaveEnded() {
    submit(flow("f", job("a").with("retries", "1"), job("b")), "a", false, true);
    for (int attempt = 0; attempt < 2; attempt++) {
      cluster.advanceTime(Duration.ofSeconds(11));
      cluster.restartAndReconnect();
      cluster.confirmKills();
    }
    assertThat(cluster.statuses()).isEqualTo("FAILED_FINISHING: a KILLED, b RUNNING");
    cluster.succeed("b");
    assertThat(cluster.run().status()).isEqualTo(Status.KILLED);
    assertThat(alerts()).hasSize(2);
  }
}
