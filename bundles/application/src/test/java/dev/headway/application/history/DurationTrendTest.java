package dev.headway.application.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationTrendTest {
  private static DurationTrend trendOf(String millis) {
    return DurationTrend.of(Stream.of(millis.split(" +")).mapToLong(Long::parseLong).toArray());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          300 310 290 300 305 300 295 300 3100            | 300   | 3100  | 1
          300 310 290 3100 3000 3200                      | 300   | 3100  | 3
          300 300 3100 3100 3100 3100 3100 3100 3100 3100 | 300   | 3100  | 8
          60000 61000 59000 20000 21000 22000             | 60000 | 21000 | 3
          """)
  void aStepIsFoundWhereItIs(String millis, long before, long after, int runs) {
    assertThat(trendOf(millis).change()).contains(new DurationTrend.Change(before, after, runs));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "5000",
        "5000 50000",
        "66 67 65 66 74 75 74",
        "10 10 10 10 900 900 900",
        "60000 61000 59000 60000 66000 67000",
        "60000 61000 59000 60000 100000",
        "60000 61000 600000 59000 60000",
        "20000 90000 25000 85000 22000 88000 21000 90000"
      })
  void noiseAndADisturbanceThatIsOverAreNoChange(String millis) {
    assertThat(trendOf(millis).change()).isEmpty();
  }

  @Test
  void theUsualDurationFollowsAChangeOnceASecondRunConfirmsIt() {
    assertThat(trendOf("300 300 300 300 3100").usualMillis()).isEqualTo(300);
    assertThat(trendOf("300 300 300 300 3100 3100").usualMillis()).isEqualTo(3100);
  }

  @Test
  void aJobThatVariesByAFifthIsNeverFlagged() {
    Random random = new Random(1);
    Stream<DurationTrend> trends =
        IntStream.range(0, 1000)
            .mapToObj(job -> DurationTrend.of(random.longs(30, 48_000, 72_000).toArray()));

    assertThat(trends).allMatch(trend -> trend.change().isEmpty());
  }
}
