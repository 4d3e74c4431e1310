package dev.headway.jobtracker.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailurePolicyTest {
  @ParameterizedTest
  @CsvSource({"5m, 300000", "1h30m, 5400000", "250ms, 250", "30000, 30000", "soon, 0", "'', 0"})
  void theBackoffIsADurationOrMilliseconds(String written, long millis) {
    assertThat(read("retry.backoff", written).backoff().millis(3, 1)).isEqualTo(millis);
  }

  @ParameterizedTest
  @CsvSource({"3, 3", "+3, 3", "99999999999, 2147483647", "three, 0"})
  void retriesAreAWholeNumber(String written, int retries) {
    assertThat(read("retries", written).retries()).isEqualTo(retries);
  }

  private static FailurePolicy read(String key, String value) {
    return FailurePolicy.read(wanted -> Map.of(key, value).getOrDefault(wanted, ""));
  }
}
