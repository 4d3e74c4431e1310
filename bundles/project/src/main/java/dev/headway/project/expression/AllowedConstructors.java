package dev.headway.project.expression;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.project.finding.SpellingSuggester;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.BiFunction;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Duration;
import org.joda.time.Interval;
import org.joda.time.LocalDate;
import org.joda.time.LocalDateTime;
import org.joda.time.LocalTime;
import org.joda.time.MonthDay;
import org.joda.time.Period;
import org.joda.time.ReadablePartial;
import org.joda.time.YearMonth;

/**
 * Implements {@code new(class, arguments)} for the allowed classes, with the job's time and zone as
 * the defaults.
 */
@SuppressWarnings("deprecation") // Existing projects use DateMidnight.
final class AllowedConstructors {
  /**
   * Date adds 1900 to its year argument. The result reaches this value only if the year was written
   * in full, such as 2024.
   */
  private static final int IMPLAUSIBLE_YEAR = 3800;

  private static final Map<String, BiFunction<AllowedConstructors, Object[], Object>> BY_CLASS =
      Map.ofEntries(
          Map.entry("org.joda.time.DateTime", AllowedConstructors::dateTime),
          Map.entry("org.joda.time.DateMidnight", (to, of) -> to.dateTime(of).toDateMidnight()),
          Map.entry("org.joda.time.Instant", (to, of) -> to.dateTime(of).toInstant()),
          Map.entry("org.joda.time.LocalDate", (to, of) -> to.local(LocalDate.class, of)),
          Map.entry("org.joda.time.LocalDateTime", (to, of) -> to.local(LocalDateTime.class, of)),
          Map.entry("org.joda.time.LocalTime", (to, of) -> to.local(LocalTime.class, of)),
          Map.entry("org.joda.time.YearMonth", (to, of) -> to.local(YearMonth.class, of)),
          Map.entry("org.joda.time.MonthDay", (to, of) -> to.local(MonthDay.class, of)),
          Map.entry("org.joda.time.Duration", (to, of) -> create(Duration.class, of)),
          Map.entry("org.joda.time.Period", AllowedConstructors::period),
          Map.entry("org.joda.time.Interval", AllowedConstructors::interval),
          Map.entry("java.util.Date", (to, of) -> to.date(of, ZonedDate.DEFAULT_PATTERN)),
          Map.entry("java.sql.Date", (to, of) -> to.date(of, "yyyy-MM-dd")),
          Map.entry("java.sql.Timestamp", (to, of) -> to.date(of, "yyyy-MM-dd HH:mm:ss.SSS")),
          Map.entry("java.util.GregorianCalendar", AllowedConstructors::calendar),
          Map.entry("java.util.Locale", (to, of) -> create(Locale.class, of)),
          Map.entry("java.text.SimpleDateFormat", AllowedConstructors::format),
          Map.entry("java.text.DecimalFormat", (to, of) -> create(DecimalFormat.class, of)),
          Map.entry("java.lang.Integer", (to, of) -> create(Integer.class, of)),
          Map.entry("java.lang.Long", (to, of) -> create(Long.class, of)),
          Map.entry("java.lang.String", (to, of) -> create(String.class, of)));

  static final Set<String> CLASSES = BY_CLASS.keySet();

  private final ZonedDateTime now;

  AllowedConstructors(ZonedDateTime now) {
    this.now = now;
  }

  Object construct(String type, Object[] arguments) {
    BiFunction<AllowedConstructors, Object[], Object> constructor = BY_CLASS.get(type);
    if (constructor == null) {
      throw new ExpressionException(refusalOf(type));
    }
    return constructor.apply(this, arguments);
  }

  static String refusalOf(String type) {
    String simpleName = type.substring(type.lastIndexOf('.') + 1);
    return "%s is not among the classes for dates, numbers and text that expressions can use.%s"
        .formatted(
            quote(type),
            CLASSES.stream()
                .filter(known -> known.endsWith("." + simpleName))
                .max(String::compareTo)
                .map(known -> " Did you mean " + quote(known) + "?")
                .orElseGet(() -> new SpellingSuggester().suggestion(type, CLASSES)));
  }

  static DateTimeZone zoneOf(ZonedDateTime time) {
    return DateTimeZone.forTimeZone(TimeZone.getTimeZone(time.getZone().normalized()));
  }

  ZonedDate dateAt(long millis) {
    return new ZonedDate(millis, now.getZone(), ZonedDate.DEFAULT_PATTERN);
  }

  DateTime dateTime(Object... arguments) {
    List<Object> values = new ArrayList<>(Arrays.asList(arguments));
    DateTimeZone zone =
        !values.isEmpty() && values.get(values.size() - 1) instanceof DateTimeZone
            ? (DateTimeZone) values.remove(values.size() - 1)
            : zoneOf(now);
    if (values.isEmpty()) {
      return new DateTime(now.toInstant().toEpochMilli(), zone);
    }
    if (values.size() == 1) {
      Object instant = values.get(0);
      refuseCompactDate(instant);
      return new DateTime(
          instant instanceof Number millis ? Long.valueOf(millis.longValue()) : instant, zone);
    }
    int[] fields = fields(values.toArray(), 7);
    return new DateTime(
        fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6], zone);
  }

  /**
   * Joda reads '20240301' as a year, and 20240301 as milliseconds. Neither is ever what the author
   * meant.
   */
  private static void refuseCompactDate(Object value) {
    if (value instanceof String text
        ? text.matches("\\d{5,}")
        : value instanceof Integer && value.toString().matches("20\\d\\d[01]\\d[0-3]\\d")) {
      throw new ExpressionException(
          "%s is not read as a date. Write it as '2024-03-01', or read it with SimpleDateFormat's parse."
              .formatted(value));
    }
  }

  /**
   * Creates an instance of a class that has no zone. The job's zone is used only to read the clock
   * or to convert an instant.
   */
  private Object local(Class<?> type, Object[] arguments) {
    boolean isZoneless =
        arguments.length == 1
            ? arguments[0] instanceof ReadablePartial
                || (arguments[0] instanceof String text && !text.matches(".*T.*(Z|[+-][\\d:]+)"))
            : arguments.length > 1 && arguments[1] instanceof Integer;
    if (!isZoneless) {
      return create(type, dateTime(arguments));
    }
    refuseCompactDate(arguments[0]);
    return arguments[0] instanceof String text && text.matches("\\d{4}-\\d\\d-\\d\\dT.*")
        ? create(type, LocalDateTime.parse(text))
        : create(type, arguments);
  }

  private Object period(Object[] arguments) {
    return arguments.length == 2 && arguments[0] instanceof Number
        ? interval(arguments).toPeriod()
        : create(Period.class, arguments);
  }

  private Interval interval(Object[] arguments) {
    if (arguments.length != 2) {
      throw new ExpressionException("An interval needs a start and an end.");
    }
    return new Interval(dateTime(arguments[0]), dateTime(arguments[1]));
  }

  private ZonedDate date(Object[] arguments, String pattern) {
    if (arguments.length < 2) {
      return new ZonedDate(dateTime(arguments).getMillis(), now.getZone(), pattern);
    }
    Calendar calendar = calendar(arguments);
    // Date counts years from 1900.
    calendar.set(Calendar.YEAR, fields(arguments, 6)[0] + 1900);
    if (calendar.get(Calendar.YEAR) >= IMPLAUSIBLE_YEAR) {
      throw new ExpressionException(
          "Date counts years from 1900 and months from 0. Use org.joda.time.DateTime.");
    }
    return new ZonedDate(calendar.getTimeInMillis(), now.getZone(), pattern);
  }

  private Calendar calendar(Object[] arguments) {
    Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(now.getZone()));
    if (arguments.length == 0) {
      calendar.setTimeInMillis(now.toInstant().toEpochMilli());
    } else {
      int[] fields = fields(arguments, 6);
      calendar.clear();
      calendar.set(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]);
    }
    return calendar;
  }

  private SimpleDateFormat format(Object[] arguments) {
    SimpleDateFormat format = create(SimpleDateFormat.class, arguments);
    format.setTimeZone(TimeZone.getTimeZone(now.getZone()));
    // Otherwise parse would accept 31 February as a day in March.
    format.setLenient(false);
    return format;
  }

  private static int[] fields(Object[] values, int maxFields) {
    if (values.length < 3
        || values.length > maxFields
        || !Arrays.stream(values).allMatch(Integer.class::isInstance)) {
      throw new ExpressionException(
          "A date needs a year, a month, a day and perhaps a time, as numbers without quotes.");
    }
    return Arrays.copyOf(Arrays.stream(values).mapToInt(Integer.class::cast).toArray(), maxFields);
  }

  private static <T> T create(Class<T> type, Object... arguments) {
    try {
      return ConstructorUtils.invokeConstructor(type, arguments);
    } catch (NoSuchMethodException mismatch) {
      throw new ExpressionException(
          "%s cannot be made from those arguments.".formatted(type.getSimpleName()));
    } catch (ReflectiveOperationException refused) {
      throw new IllegalArgumentException(refused);
    }
  }
}
