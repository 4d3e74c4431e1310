package dev.headway.jobtracker.lifecycle;

import static dev.headway.jobtracker.fake.Sketch.flow;
import static dev.headway.jobtracker.fake.Sketch.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.run.Status;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.jobtracker.fake.Bench;
import dev.headway.jobtracker.fake.Sketch;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlaMonitorTest {
  private final Bench bench = Bench.withSlots(2);

  private void submit(Sketch flow, String job, boolean needsSuccess, boolean kills) {
    bench.submit(
        flow,
        RunOptions.DEFAULT.withSla(
            new Sla(
                List.of(new Sla.Rule(job, needsSuccess, 10_000, true, kills)),
                List.of("ann@example.org"))));
  }

  private List<String> alerts() {
    return bench.site.store.notices().stream()
        .map(notice -> ((Notice.RunNews) notice).run().alert())
        .toList();
  }

  @Test
  void aLateRunIsToldOfOnceThroughARestart() {
    submit(flow("f", job("a")), "", false, false);
    bench.pass(Duration.ofSeconds(9));
    bench.restartAndReconnect();
    assertThat(alerts()).isEmpty();
    bench.pass(Duration.ofSeconds(2));
    bench.restartAndReconnect();
    bench.succeed("a");
    assertThat(alerts()).containsExactly("SLA missed: the run did not end within 10s.");
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 0"})
  void aFailureInsideAFlowBreaksOnlyASuccessRuleAndAtOnce(boolean needsSuccess, int alerts) {
    submit(flow("f", flow("inner", job("a"))), "inner:a", needsSuccess, false);
    bench.fail("a");
    assertThat(alerts()).hasSize(alerts);
  }

  @Test
  void aKilledJobUsesItsRetriesAndTheRunIsKilledOnceTheOthersHaveEnded() {
    submit(flow("f", job("a").with("retries", "1"), job("b")), "a", false, true);
    for (int attempt = 0; attempt < 2; attempt++) {
      bench.pass(Duration.ofSeconds(11));
      bench.restartAndReconnect();
      bench.confirmKills();
    }
    assertThat(bench.statuses()).isEqualTo("FAILED_FINISHING: a KILLED, b RUNNING");
    bench.succeed("b");
    assertThat(bench.run().status()).isEqualTo(Status.KILLED);
    assertThat(alerts()).hasSize(2);
  }
}
