package dev.headway.jobtracker.run;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.jobtracker.fake.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
  @ParameterizedTest
  @CsvSource({
    "10s, '', '', 5, 10000, 10000", "10s, 1, 4s, 0, 4000, 4000", "10s, 2, '', 0, 10000, 12500",
        "10s, 2, '', 3, 80000, 100000",
    "10s, 1.5, '', 2, 22500, 28125", "'', 2, '', 0, 1000, 1250", "10s, 2, 1m, 9, 48000, 60000",
        "10s, 1000, '', 2000000000, 69120000, 86400000"
  })
  void delaysFillTheRangeThatTheKeysGive(
      String first, String factor, String max, int earlierRetries, long least, long most) {
    Backoff backoff =
        Backoff.read(
            Map.of("retry.backoff", first, "retry.backoff.factor", factor, "retry.backoff.max", max)
                ::get);
    LongSummaryStatistics delays =
        LongStream.range(0, 500)
            .map(seed -> backoff.millis(earlierRetries, seed))
            .summaryStatistics();

    assertThat(delays.getMin()).isBetween(least, least + (most - least) / 10);
    assertThat(delays.getMax()).isBetween(most - (most - least) / 10, most);
  }

  @Test
  void theDelayOfAJobGrowsAcrossARestart() {
    TestCluster cluster = TestCluster.withSlots(1);
    cluster.submit(
        flow(
            "f",
            job("a")
                .with("retries", "3")
                .with("retry.backoff", "4s")
                .with("retry.backoff.factor", "3")));
    for (int seconds : List.of(4, 12, 36)) {
      cluster.fail("a");
      cluster.restartAndReconnect();
      cluster.advanceTime(Duration.ofSeconds(seconds).minusMillis(1));
      assertThat(cluster.running()).isEmpty();
      cluster.advanceTime(Duration.ofSeconds(seconds / 4).plusMillis(1));
      assertThat(cluster.running()).containsExactly("a");
    }
  }
}
