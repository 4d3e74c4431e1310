package dev.headway.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.log.LogLine.Level;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogLineTest {
  private static final ZonedDateTime TIME =
      ZonedDateTime.of(2024, 3, 5, 17, 8, 9, 0, ZoneId.of("UTC"));

  @Test
  void aLineStartsWithTheTimeTheSourceAndTheLevel() {
    assertThat(written(new LogLine(Level.WARN, "careful"), TIME, "load"))
        .isEqualTo("05-03-2024 17:08:09 UTC load WARN - careful\n");
  }

  @Test
  void eachLineOfATextGetsItsOwnStart() {
    assertThat(written(new LogLine(Level.ERROR, "one\n\ntwo"), TIME, "load").lines())
        .containsExactly(
            "05-03-2024 17:08:09 UTC load ERROR - one",
            "05-03-2024 17:08:09 UTC load ERROR - ",
            "05-03-2024 17:08:09 UTC load ERROR - two");
  }

  @ParameterizedTest
  @EnumSource(Level.class)
  void everyLevelReadsBack(Level level) {
    LogLine line = new LogLine(level, "text");

    assertThat(readBack(line, TIME, "load")).containsExactly(line);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "  indented ", "12:00 app ERROR - the job's own", "报表\u2028rest"})
  void whatAJobPrintedReadsBackUnchanged(String text) {
    LogLine line = new LogLine(Level.INFO, text);

    assertThat(readBack(line, TIME, "load")).containsExactly(line);
  }

  @ParameterizedTest
  @CsvSource({"UTC, load all orders", "UTC, ERROR", "+05:30, load", "Asia/Kathmandu, inner:load"})
  void neitherTheZoneNorTheSourceConfusesTheReader(ZoneId zone, String source) {
    LogLine line = new LogLine(Level.WARN, "text");

    assertThat(readBack(line, TIME.withZoneSameInstant(zone), source)).containsExactly(line);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "plain text", "ERROR - no time"})
  void aLineInAnotherLayoutIsTakenWholeAsOutput(String text) {
    assertThat(LogLine.parse(text)).isEqualTo(new LogLine(Level.INFO, text));
  }

  private static List<LogLine> readBack(LogLine line, ZonedDateTime time, String source) {
    return written(line, time, source).lines().map(LogLine::parse).toList();
  }

  private static String written(LogLine line, ZonedDateTime time, String source) {
    StringBuilder log = new StringBuilder();
    line.appendTo(log, LogLine.prefix(time, source));
    return log.toString();
  }
}
