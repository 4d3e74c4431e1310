package dev.headway.triggers.time;

import com.cronutils.model.Cron;
import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronConstraintsFactory;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.field.CronField;
import com.cronutils.model.field.CronFieldName;
import com.cronutils.model.field.expression.And;
import com.cronutils.model.field.expression.Between;
import com.cronutils.model.field.expression.Every;
import com.cronutils.model.field.expression.FieldExpression;
import com.cronutils.model.field.expression.On;
import com.cronutils.parser.CronParser;
import dev.headway.core.RefusedException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The wall-clock times that a cron expression matches. The cron-utils library only parses the
 * syntax. This class knows nothing of time zones.
 */
final class CronFields {
  private static final int MAX_LENGTH = 1000;
  private static final int LAST_YEAR = CronPart.YEAR.max;

  /** The library's own definition of Quartz ends with the year 2099. */
  private static final CronParser QUARTZ =
      new CronParser(
          CronDefinitionBuilder.defineCron()
              .withSeconds()
              .withValidRange(0, 59)
              .and()
              .withMinutes()
              .withValidRange(0, 59)
              .and()
              .withHours()
              .withValidRange(0, 23)
              .and()
              .withDayOfMonth()
              .withValidRange(1, 31)
              .supportsL()
              .supportsW()
              .supportsLW()
              .supportsQuestionMark()
              .and()
              .withMonth()
              .withValidRange(1, 12)
              .and()
              .withDayOfWeek()
              .withValidRange(1, 7)
              .withMondayDoWValue(2)
              .supportsHash()
              .supportsL()
              .supportsQuestionMark()
              .and()
              .withYear()
              .withValidRange(CronPart.YEAR.min, LAST_YEAR)
              .withStrictRange()
              .optional()
              .and()
              .withCronValidation(CronConstraintsFactory.ensureEitherDayOfWeekOrDayOfMonth())
              .instance());

  private static final CronParser UNIX =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

  /**
   * Matches the weekday nearest to a day that is counted from the month's end, which the library
   * does not support.
   */
  private static final Pattern WEEKDAY_BEFORE_LAST = Pattern.compile("(L-\\d+)W");

  private final List<String> written;
  private final boolean movesToWeekday;
  private final boolean isUnix;
  private final boolean hasFixedHours;
  private final boolean takesEitherDay;
  private final BitSet seconds;
  private final BitSet minutes;
  private final BitSet hours;
  private final BitSet months;
  private final BitSet years;
  private final FieldExpression dayOfMonth;
  private final FieldExpression dayOfWeek;

  CronFields(String expression) {
    written = List.of(expression.strip().toUpperCase(Locale.ROOT).split("\\s+"));
    if (expression.length() > MAX_LENGTH || written.size() < 5 || written.size() > 7) {
      throw RefusedException.invalid(
          "'cron' must have five fields, as in '30 1 * * *', or Quartz's six or seven, as in '0 30 1 ? * *'.");
    }
    isUnix = written.size() == 5;
    Cron cron = parse(written).orElseThrow(() -> refusal(written));
    List<String> fields = normalize(written);
    movesToWeekday = !isUnix && WEEKDAY_BEFORE_LAST.matcher(fields.get(3)).matches();
    hasFixedHours = !fields.get(isUnix ? 1 : 2).matches(".*[*/].*");
    // As in Unix cron, a day matches either day field if both are restricted.
    takesEitherDay = isUnix && !fields.get(2).startsWith("*") && !fields.get(4).startsWith("*");
    seconds = isUnix ? BitSet.valueOf(new long[] {1}) : values(cron, CronFieldName.SECOND, 0, 59);
    minutes = values(cron, CronFieldName.MINUTE, 0, 59);
    hours = values(cron, CronFieldName.HOUR, 0, 23);
    months = values(cron, CronFieldName.MONTH, 1, 12);
    years = values(cron, CronFieldName.YEAR, CronPart.YEAR.min, LAST_YEAR);
    dayOfMonth = cron.retrieve(CronFieldName.DAY_OF_MONTH).getExpression();
    dayOfWeek = cron.retrieve(CronFieldName.DAY_OF_WEEK).getExpression();
  }

  private static List<String> normalize(List<String> fields) {
    return IntStream.range(0, fields.size())
        .mapToObj(index -> CronPart.at(index, fields.size()).normalize(fields.get(index)))
        .toList();
  }

  private static Optional<Cron> parse(List<String> written) {
    List<String> fields = new ArrayList<>(normalize(written));
    Matcher weekday = WEEKDAY_BEFORE_LAST.matcher(fields.get(3));
    if (weekday.matches()) {
      fields.set(3, weekday.group(1));
    }
    try {
      String text = String.join(" ", fields);
      // The library reads Unix's SUN as 7, which cannot begin a range.
      return Optional.of(
          fields.size() == 5 ? UNIX.parse(text.replace("SUN-", "0-")) : QUARTZ.parse(text));
    } catch (RuntimeException invalid) {
      // On malformed text the library throws more kinds of exception than the one that it
      // documents.
      return Optional.empty();
    }
  }

  /**
   * Builds the error for an invalid expression. The library's messages are meant for programmers,
   * so each field is parsed alone to find the invalid one.
   */
  private static RefusedException refusal(List<String> fields) {
    boolean isUnix = fields.size() == 5;
    if (!isUnix && fields.get(3).equals("?") == fields.get(5).equals("?")) {
      return RefusedException.invalid(
          "In Quartz's form of 'cron', exactly one of the day of the month and the day of the week must be '?'.");
    }
    for (int index = 0; index < fields.size(); index++) {
      int tried = index;
      if (parse(
              IntStream.range(0, fields.size())
                  .mapToObj(
                      other ->
                          other == tried
                                  || (!isUnix
                                      && fields.get(other).equals("?")
                                      && (other == 3 || other == 5))
                              ? fields.get(other)
                              : "*")
                  .toList())
          .isEmpty()) {
        return RefusedException.invalid(
            CronPart.at(index, fields.size()).errorMessage(fields.get(index)));
      }
    }
    return RefusedException.invalid("'cron' is not a valid expression.");
  }

  /**
   * Refuses forms that the library accepts but partly ignores, such as 5L for a day of the month.
   */
  void checkForm() {
    for (int index = 0; index < written.size(); index++) {
      CronPart part = CronPart.at(index, written.size());
      if (!part.isWellFormed(part.normalize(written.get(index)))) {
        throw RefusedException.invalid(part.errorMessage(written.get(index)));
      }
    }
  }

  /** Returns the expression's fields, in upper case. */
  List<String> written() {
    return written;
  }

  /** Returns whether the expression matches the day, ignoring the year field. */
  boolean matchesDay(LocalDate day) {
    return months.get(day.getMonthValue()) && isOn(day);
  }

  /** Returns whether the hour field lists fixed hours, with no wildcard or step. */
  boolean hasFixedHours() {
    return hasFixedHours;
  }

  Optional<LocalDateTime> after(LocalDateTime time) {
    LocalDateTime first = time.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    LocalTime from = first.toLocalTime();
    for (LocalDate day = first.toLocalDate();
        day.getYear() <= LAST_YEAR;
        from = LocalTime.MIDNIGHT) {
      boolean isInMonth = years.get(day.getYear()) && months.get(day.getMonthValue());
      Optional<LocalDateTime> found =
          isInMonth && isOn(day) ? firstTime(from).map(day::atTime) : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
      day = isInMonth ? day.plusDays(1) : day.withDayOfMonth(1).plusMonths(1);
    }
    return Optional.empty();
  }

  private Optional<LocalTime> firstTime(LocalTime from) {
    for (int hour = hours.nextSetBit(from.getHour());
        hour >= 0;
        hour = hours.nextSetBit(hour + 1)) {
      boolean isSameHour = hour == from.getHour();
      for (int minute = minutes.nextSetBit(isSameHour ? from.getMinute() : 0);
          minute >= 0;
          minute = minutes.nextSetBit(minute + 1)) {
        int second =
            seconds.nextSetBit(isSameHour && minute == from.getMinute() ? from.getSecond() : 0);
        if (second >= 0) {
          return Optional.of(LocalTime.of(hour, minute, second));
        }
      }
    }
    return Optional.empty();
  }

  private boolean isOn(LocalDate day) {
    boolean byMonth = matchesDayOfMonth(dayOfMonth, day);
    boolean byWeek = matchesDayOfWeek(dayOfWeek, day);
    return takesEitherDay ? byMonth || byWeek : byMonth && byWeek;
  }

  private boolean matchesDayOfMonth(FieldExpression field, LocalDate day) {
    if (field instanceof And list) {
      return list.getExpressions().stream().anyMatch(item -> matchesDayOfMonth(item, day));
    }
    if (!(field instanceof On on)) {
      return matches(field, day.getDayOfMonth(), 1, 31);
    }
    return switch (on.getSpecialChar().getValue()) {
      case L -> {
        int named = day.lengthOfMonth() - Math.max(0, on.getNth().getValue());
        yield movesToWeekday
            ? named > 0 && day.equals(nearestWeekday(day.withDayOfMonth(named)))
            : day.getDayOfMonth() == named;
      }
      case LW -> day.equals(nearestWeekday(day.with(TemporalAdjusters.lastDayOfMonth())));
      case W ->
          on.getTime().getValue() <= day.lengthOfMonth()
              && day.equals(
                  nearestWeekday(day.withDayOfMonth(Math.max(1, on.getTime().getValue()))));
      default -> day.getDayOfMonth() == on.getTime().getValue();
    };
  }

  /** Returns the weekday nearest to the day within the same month. */
  private static LocalDate nearestWeekday(LocalDate day) {
    return switch (day.getDayOfWeek()) {
      case SATURDAY -> day.plusDays(day.getDayOfMonth() == 1 ? 2 : -1);
      case SUNDAY -> day.plusDays(day.getDayOfMonth() == day.lengthOfMonth() ? -2 : 1);
      default -> day;
    };
  }

  /** Quartz counts from Sunday as 1. In Unix, Sunday is both 0 and 7. */
  private boolean matchesDayOfWeek(FieldExpression field, LocalDate day) {
    if (field instanceof And list) {
      return list.getExpressions().stream().anyMatch(item -> matchesDayOfWeek(item, day));
    }
    int fromSunday = day.getDayOfWeek().getValue() % 7;
    if (isUnix) {
      return matches(field, fromSunday, 0, 6) || (fromSunday == 0 && matches(field, 7, 0, 7));
    }
    if (!(field instanceof On on)) {
      return matches(field, fromSunday + 1, 1, 7);
    }
    int named = on.getTime().getValue();
    return switch (on.getSpecialChar().getValue()) {
      case L ->
          named < 1
              ? day.getDayOfWeek() == DayOfWeek.SATURDAY
              : named == fromSunday + 1 && day.plusWeeks(1).getMonth() != day.getMonth();
      case HASH ->
          named == fromSunday + 1 && (day.getDayOfMonth() + 6) / 7 == on.getNth().getValue();
      default -> named == fromSunday + 1;
    };
  }

  private static BitSet values(Cron cron, CronFieldName name, int min, int max) {
    CronField field = cron.retrieve(name);
    BitSet values = new BitSet();
    IntStream.rangeClosed(min, max)
        .filter(value -> field == null || matches(field.getExpression(), value, min, max))
        .forEach(values::set);
    return values;
  }

  private static boolean matches(FieldExpression field, int value, int min, int max) {
    if (field instanceof And list) {
      return list.getExpressions().stream().anyMatch(item -> matches(item, value, min, max));
    }
    if (field instanceof On on) {
      return on.getTime().getValue() == value;
    }
    FieldExpression range = field instanceof Every every ? every.getExpression() : field;
    int step = field instanceof Every every ? every.getPeriod().getValue() : 1;
    int from =
        range instanceof Between between
            ? (Integer) between.getFrom().getValue()
            : range instanceof On on ? on.getTime().getValue() : min;
    int to = range instanceof Between between ? (Integer) between.getTo().getValue() : max;
    // A range such as 22-2 wraps around.
    int span = max - min + 1;
    int distance = from <= to ? value - from : Math.floorMod(value - from, span);
    return distance >= 0
        && distance <= (from <= to ? to - from : to - from + span)
        && distance % step == 0;
  }
}
