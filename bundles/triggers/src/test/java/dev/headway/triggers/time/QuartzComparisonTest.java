package dev.headway.triggers.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.CronExpression;

/**
 * Compares how cron expressions are interpreted here and by the version of Quartz that Azkaban
 * uses.
 */
class QuartzComparisonTest {
  private static final long FROM = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
  private static final int TICKS = 400;
  private static final int SEEDS = Integer.getInteger("headway.seeds", 1000);

  private final TimetableReader timetables = new TimetableReader();

  private List<Instant> here(String cron) {
    Timetable timetable = timetables.read(new Timing(cron, null, "UTC", -1, -1));
    return Stream.iterate(
            timetable.after(FROM),
            OptionalLong::isPresent,
            tick -> timetable.after(tick.getAsLong()))
        .limit(TICKS)
        .map(tick -> Instant.ofEpochMilli(tick.getAsLong()))
        .takeWhile(QuartzComparisonTest::isInReach)
        .toList();
  }

  @SuppressWarnings("JavaUtilDate") // Quartz accepts only java.util.Date.
  private static List<Instant> inQuartz(String cron) throws ParseException {
    CronExpression expression = new CronExpression(cron);
    expression.setTimeZone(TimeZone.getTimeZone("UTC"));
    return Stream.iterate(
            expression.getTimeAfter(new Date(FROM)), Objects::nonNull, expression::getTimeAfter)
        .limit(TICKS)
        .map(Date::toInstant)
        .takeWhile(QuartzComparisonTest::isInReach)
        .toList();
  }

  /** Quartz searches only a hundred years ahead. */
  private static boolean isInReach(Instant time) {
    return time.isBefore(Instant.parse("2120-01-01T00:00:00Z"));
  }

  private Optional<String> refusal(String cron) {
    try {
      timetables.checkAgainstQuartz(cron);
      return Optional.empty();
    } catch (RefusedException refusal) {
      return Optional.of(refusal.getMessage());
    }
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void whatQuartzAcceptsFiresAtTheSameTimesOrIsRefusedWithBothReadings() throws ParseException {
    int same = 0;
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      String cron = new RandomCron(new SplittableRandom(seed)).expression();
      // Quartz loops forever when it searches for the weekday nearest a day before 1 February.
      if (!CronExpression.isValidExpression(cron) || cron.matches(".*L-(28|29|30)W.*")) {
        continue;
      }
      Optional<String> refusal = refusal(cron);
      if (refusal.isEmpty()) {
        assertThat(here(cron)).as("seed %d: %s", seed, cron).isEqualTo(inQuartz(cron));
        same++;
      } else {
        assertThat(refusal.get()).as("seed %d: %s", seed, cron).contains("has two readings");
        // Compare one tick a day in every year, so that the compared ticks reach far enough to show
        // the difference.
        String days = "0 0 0 " + String.join(" ", List.of(cron.split("\\s+")).subList(3, 6));
        assertThat(firesAlike(days)).as("seed %d: %s", seed, cron).isFalse();
        refused++;
      }
    }
    assertThat(same).isGreaterThan(SEEDS / 2);
    assertThat(refused).isGreaterThan(SEEDS / 50);
  }

  private boolean firesAlike(String cron) throws ParseException {
    return here(cron).equals(inQuartz(cron));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 0/60 * * * ?", "0 0 0/24 * * ?", "0/0 5/0 * * * ?", "0 0 3 ? * Monday",
            "0 0 3 ? * Tues,Thurs", "0 0 3 ? * MON-Friday",
        "0 0 3 1 January,Sept ?", "0 0 3 L-2W * ?", "0 0 3 L-0 * ?", "0 1,2, 3 * * ?",
            "0 0 3 ? * MON-FRI/1", "0 0 3 1 DEC/3 ?",
        "0 0 3 1 1 ? 2100", "0 0 3 1 1 ? 1/1", "0 0 3 ? * 2-6/2"
      })
  void whatHasOneMeaningIsAccepted(String cron) throws ParseException {
    assertThat(refusal(cron)).isEmpty();
    assertThat(here(cron)).isNotEmpty().isEqualTo(inQuartz(cron));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 0 3 ? * MON-FRI/2     | MON-FRI | MON,WED,FRI
      0 0 3 1 JAN/3 ?         | JAN     | JAN,APR,JUL,OCT
      0 0 3 ? * Monday-Friday | MON     | MON,TUE,WED,THU,FRI
      0 0 3 ? * Friday#2      | FRI     | FRI#2
      0 0 3 ? * 6#2,3         | TUE#2   | 6#2 and 3
      0 0 3 1,15W * ?         | 1W      | 1 and 15W
      """)
  void bothReadingsAreNamed(String cron, String theirs, String ours) throws ParseException {
    assertThat(refusal(cron).orElseThrow())
        .contains("Quartz fires on " + theirs + ", and Headway would fire on " + ours + ".");
    assertThat(firesAlike(cron)).isFalse();
    assertThatCode(() -> timetables.check(cron)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 0/90 * * * ?    | fires only at minute 0 and not once in 90
      0 */0 * * * ?     | not a valid minute
      0 5x * * * ?      | not a valid minute
      0 0 3 ? * MONKEY  | not a valid day of the week
      0 0 3 ? * L-1     | not a valid day of the week
      0 0 3 5L * ?      | not a valid day of the month
          0 0 3 23-L * ?    | not a valid day of the month
      """)
  void whatHasNoPlainMeaningIsRefusedEverywhere(String cron, String message) {
    assertThatThrownBy(() -> timetables.check(cron)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "31W * | false",
        "31W 1-3 | true",
        "29W 2,6 | false",
        "30W 2,6 | false",
        "29W * | true"
      })
  void theWeekdayNearestADayThatAMonthLacksIsRefusedWhereQuartzFiresOnIt(
      String days, boolean isAlike) throws ParseException {
    String cron = "0 0 3 " + days + " ?";

    assertThat(firesAlike(cron)).isEqualTo(isAlike);
    assertThat(refusal(cron).isEmpty()).isEqualTo(isAlike);
  }

  @Test
  void aStoredExpressionThatWouldNowBeRefusedKeepsItsTimes() {
    assertThat(here("0 0 3 5L * ?")).isEqualTo(here("0 0 3 L * ?"));
    assertThat(here("0 0 3 ? * MON-FRI/2")).isEqualTo(here("0 0 3 ? * MON,WED,FRI"));
  }

  /** Generates every form that Quartz's manual describes, with names of any length and case. */
  private record RandomCron(SplittableRandom random) {
    private static final List<String> MONTHS =
        List.of(
            "January February March April May June July August September October November December"
                .split(" "));
    private static final List<String> DAYS =
        List.of("Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" "));

    String expression() {
      boolean isWeekly = random.nextBoolean();
      boolean isDaily = random.nextInt(3) > 0;
      return String.join(
              " ",
              isDaily ? "0" : list(() -> item(0, 59, List.of())),
              isDaily ? "30" : list(() -> item(0, 59, List.of())),
              isDaily ? "4" : list(() -> item(0, 23, List.of())),
              isWeekly ? "?" : list(this::dayOfMonth),
              random.nextBoolean() ? "*" : list(() -> item(1, 12, MONTHS)),
              isWeekly ? list(this::dayOfWeek) : "?",
              random.nextInt(5) > 0 ? "" : item(2020, 2110, List.of()))
          .strip();
    }

    private String list(Supplier<String> item) {
      return Stream.generate(item)
          .limit(random.nextInt(4) > 0 ? 1 : random.nextInt(2, 4))
          .collect(Collectors.joining(","));
    }

    private String item(int min, int max, List<String> names) {
      List<String> used = random.nextBoolean() ? names : List.of();
      int span = max - min + 1;
      String step = "/" + (random.nextInt(6) == 0 ? span : random.nextInt(1, Math.min(span, 20)));
      return switch (random.nextInt(8)) {
        case 0 -> "*";
        case 1 -> (random.nextBoolean() ? "*" : "") + step;
        case 2 -> value(min, max, used) + step;
        case 3 -> value(min, max, used) + "-" + value(min, max, used) + step;
        case 4, 5 -> value(min, max, used) + "-" + value(min, max, used);
        default -> value(min, max, used);
      };
    }

    private String value(int min, int max, List<String> names) {
      int value = random.nextInt(min, max + 1);
      if (names.isEmpty()) {
        return Integer.toString(value);
      }
      String name = names.get(value - min);
      return random.nextInt(3) == 0 ? name : name.substring(0, 3).toUpperCase(Locale.ROOT);
    }

    private String dayOfMonth() {
      return switch (random.nextInt(9)) {
        case 0 -> random.nextBoolean() ? "L" : "LW";
        case 1 -> "L-" + random.nextInt(31) + (random.nextBoolean() ? "W" : "");
        case 2 -> random.nextInt(1, 32) + "W";
        default -> item(1, 31, List.of());
      };
    }

    private String dayOfWeek() {
      String day = value(1, 7, random.nextBoolean() ? DAYS : List.of());
      return switch (random.nextInt(9)) {
        case 0 -> random.nextInt(4) == 0 ? "L" : day + "L";
        case 1 -> day + "#" + random.nextInt(1, 6);
        default -> item(1, 7, DAYS);
      };
    }
  }
}
