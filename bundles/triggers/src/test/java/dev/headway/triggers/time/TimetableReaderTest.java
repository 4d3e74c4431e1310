package dev.headway.triggers.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimetableReaderTest {
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "America/New_York",
          "Europe/Berlin",
          "Australia/Lord_Howe",
          "America/Santiago",
          "Africa/Cairo",
          "Asia/Kathmandu");

  private static Timetable cron(String expression, String zone) {
    return new TimetableReader().read(new Timing(expression, null, zone, -1, -1));
  }

  private static List<Long> between(Timetable timetable, long from, long to) {
    return Stream.iterate(
            timetable.after(from - 1),
            tick -> tick.orElse(to) < to,
            tick -> timetable.after(tick.getAsLong()))
        .map(OptionalLong::getAsLong)
        .toList();
  }

  private static String firstThree(Timetable timetable, String zone, String from) {
    ZoneId place = ZoneId.of(zone);
    return Stream.iterate(
            timetable.after(Times.parse("from", from, place) - 1),
            OptionalLong::isPresent,
            tick -> timetable.after(tick.getAsLong()))
        .limit(3)
        .map(
            tick ->
                Times.format(tick.getAsLong(), place)
                    .substring(5)
                    .replace(":00Z", "")
                    .replaceFirst(":00([+-])", "$1"))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 4 * * *          | America/Los_Angeles | 2026-03-07 | 03-07T04:00-08:00 03-08T04:00-07:00 03-09T04:00-07:00
      30 2 * * *         | America/New_York    | 2026-03-07 | 03-07T02:30-05:00 03-08T03:00-04:00 03-09T02:30-04:00
      0,30 2,3 8 3 *     | America/New_York    | 2026-03-07 | 03-08T03:00-04:00 03-08T03:30-04:00 03-08T02:00-05:00
      0 30 2 ? * *       | Europe/Berlin       | 2026-10-24 | 10-24T02:30+02:00 10-25T02:30+02:00 10-26T02:30+01:00
      0 */2 25 10 *      | Europe/Berlin       | 2026-10-24 | 10-25T00:00+02:00 10-25T02:00+02:00 10-25T02:00+01:00
      0 0 0 L * ?        | UTC | 2028-01-01 | 01-31T00:00 02-29T00:00 03-31T00:00
      0 0 0 L-2 * ?      | UTC | 2026-01-01 | 01-29T00:00 02-26T00:00 03-29T00:00
      0 0 0 LW * ?       | UTC | 2026-01-01 | 01-30T00:00 02-27T00:00 03-31T00:00
      0 0 0 1W * ?       | UTC | 2026-07-02 | 08-03T00:00 09-01T00:00 10-01T00:00
      0 0 0 ? * 6L       | UTC | 2026-01-01 | 01-30T00:00 02-27T00:00 03-27T00:00
      0 0 0 ? * fri#3    | UTC | 2026-01-01 | 01-16T00:00 02-20T00:00 03-20T00:00
      0 0 0 ? * SAT-MON  | UTC | 2026-01-01 | 01-03T00:00 01-04T00:00 01-05T00:00
      0 23/30 5 ? 6 2 2040 | UTC | 2026-01-01 | 06-04T05:23 06-04T05:53 06-11T05:23
      0 0 0 1 1 ? 2027   | UTC | 2026-01-01 | 01-01T00:00
      0 0 2 * 0          | UTC | 2026-01-01 | 01-02T00:00 01-04T00:00 01-11T00:00
      0 0 * * 6-7        | UTC | 2026-01-01 | 01-03T00:00 01-04T00:00 01-10T00:00
      0 0 * * SUN-MON    | UTC | 2026-01-01 | 01-04T00:00 01-05T00:00 01-11T00:00
      """)
  void cronFiresAtTheseTimes(String expression, String zone, String from, String expected) {
    assertThat(firstThree(cron(expression, zone), zone, from)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "1M, UTC, 2026-01-31, 01-31T00:00 02-28T00:00 03-31T00:00",
    "1d, America/New_York, 2026-03-07T02:30, 03-07T02:30-05:00 03-08T03:00-04:00 03-09T02:30-04:00",
    "24h, America/New_York, 2026-03-07T04:00, 03-07T04:00-05:00 03-08T05:00-04:00 03-09T05:00-04:00"
  })
  void aPeriodIsCountedFromItsStart(String period, String zone, String start, String expected) {
    assertThat(
            firstThree(
                new TimetableReader()
                    .read(
                        new Timing(
                            null, period, zone, Times.parse("start", start, ZoneId.of(zone)), -1)),
                zone,
                start))
        .isEqualTo(expected);
  }

  @Test
  void aFrequentScheduleRunsThroughBothCopiesOfTheAutumnHour() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    assertThat(
            between(
                cron("*/15 * * * *", "Europe/Berlin"),
                Times.parse("from", "2026-10-25", berlin),
                Times.parse("to", "2026-10-26", berlin)))
        .hasSize(100);
  }

  @ParameterizedTest
  @CsvSource({
    "* * *, five fields",
    "61 * * * *, '61'' is not a valid minute'",
    "0 0 25 ? * *, valid hour",
    "0 0 0 ? 13 *, valid month",
    "0 0 0 * * *, exactly one"
  })
  void aFaultIsNamed(String expression, String message) {
    assertThatThrownBy(() -> cron(expression, "UTC"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(message.replace("'", "").replace("61 is", "61' is"));
  }

  /**
   * The reference is a brute-force scan that checks the wall clock at every minute of a year
   * against the documented rules.
   */
  @Test
  void randomExpressionsFireWhenAWalkOverAYearSaysAndTheirIntervalsMeet() {
    long from = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    long to = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();
    for (int seed = 0; seed < 42; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      ZoneId zone = ZoneId.of(ZONES.get(seed % ZONES.size()));
      List<Integer> minutes =
          random.ints(2, 0, 4).map(quarter -> 15 * quarter).distinct().boxed().toList();
      int step = random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 0;
      List<Integer> hours =
          step > 0
              ? IntStream.range(0, 24).filter(hour -> hour % step == 0).boxed().toList()
              : random
                  .ints(2, -1, 4)
                  .map(hour -> Math.floorMod(hour, 24))
                  .distinct()
                  .boxed()
                  .toList();
      List<Integer> days = random.ints(7, 0, 7).distinct().boxed().toList();
      String expression =
          "%s %s * * %s"
              .formatted(minutes, step > 0 ? "*/" + step : hours, days)
              .replace(", ", ",")
              .replaceAll("[\\[\\]]", "");
      Predicate<LocalDateTime> isNamed =
          wall ->
              minutes.contains(wall.getMinute())
                  && hours.contains(wall.getHour())
                  && days.contains(wall.getDayOfWeek().getValue() % 7);

      List<Long> expected = new ArrayList<>();
      LocalDateTime latest = LocalDateTime.ofInstant(Instant.ofEpochMilli(from - 60_000), zone);
      for (long time = from; time < to; time += 60_000) {
        LocalDateTime wall = LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone);
        boolean fires = step > 0 && isNamed.test(wall);
        for (; latest.isBefore(wall); latest = latest.plusMinutes(1)) {
          fires |= step == 0 && isNamed.test(latest.plusMinutes(1));
        }
        if (fires) {
          expected.add(time);
        }
      }
      Timetable timetable = cron(expression, zone.getId());
      assertThat(between(timetable, from, to))
          .as("'%s' in %s", expression, zone)
          .isEqualTo(expected);
      assertThat(expected.stream().skip(1).map(timetable::before).toList())
          .as("the intervals of '%s' in %s", expression, zone)
          .isEqualTo(expected.subList(0, expected.size() - 1));
    }
  }
}
