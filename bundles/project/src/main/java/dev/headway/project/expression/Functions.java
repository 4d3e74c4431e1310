package dev.headway.project.expression;

import static java.util.Objects.requireNonNull;

import java.text.SimpleDateFormat;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.jexl3.JexlContext;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.LocalDate;
import org.joda.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Safe stand-ins for constructors and for the string methods that can grow without bound. JEXL
 * looks here, by reflection, for a function and for a method that its receiver does not offer.
 */
public final class Functions implements JexlContext {
  private static final int LONGEST_STRING = 10_000;

  /** Without repetition or alternatives, a regular expression cannot backtrack. */
  private static final Pattern BACKTRACKS = Pattern.compile("[*+?{|]");

  private static final Pattern SHIFT = Pattern.compile("([+-]\\d{1,6})([yMwdhms])");

  private final ZonedDateTime now;
  private final ZonedDateTime logical;

  Functions(ZonedDateTime now, ZonedDateTime logical) {
    this.logical = logical;
    this.now = now;
  }

  /** Does what {@code new(type, arguments)} would, with the job's time and zone as the defaults. */
  public Object construct(String type, Object... arguments) {
    return switch (type) {
      case "org.joda.time.DateTime" -> dateTime(arguments);
      case "org.joda.time.LocalDate" -> new LocalDate(dateTime(arguments));
      case "org.joda.time.LocalDateTime" -> new LocalDateTime(dateTime(arguments));
      case "java.util.Date" -> dateTime(arguments).toDate();
      case "java.text.SimpleDateFormat" ->
          format(only(arguments), Locale.getDefault(Locale.Category.FORMAT));
      case "java.lang.String" -> only(arguments);
      default -> throw new IllegalArgumentException(type);
    };
  }

  /** The run's logical time, in its schedule's zone. */
  public DateTime logical() {
    return new DateTime(
        logical.toInstant().toEpochMilli(),
        DateTimeZone.forTimeZone(TimeZone.getTimeZone(logical.getZone().normalized())));
  }

  public String logical(String pattern) {
    return logical().toString(pattern);
  }

  /** Shifted first, as by {@code -1d}. */
  public String logical(String shift, String pattern) {
    Matcher parts = SHIFT.matcher(shift);
    if (!parts.matches()) {
      throw new IllegalArgumentException(shift);
    }
    int amount = Integer.parseInt(parts.group(1));
    DateTime shifted =
        switch (parts.group(2)) {
          case "y" -> logical().plusYears(amount);
          case "M" -> logical().plusMonths(amount);
          case "w" -> logical().plusWeeks(amount);
          case "d" -> logical().plusDays(amount);
          case "h" -> logical().plusHours(amount);
          case "m" -> logical().plusMinutes(amount);
          default -> logical().plusSeconds(amount);
        };
    return shifted.toString(pattern);
  }

  public String replace(String text, String target, String replacement) {
    return replaceMatches(text, Pattern.quote(target), Matcher.quoteReplacement(replacement));
  }

  public String replaceAll(String text, String pattern, String replacement) {
    if (BACKTRACKS.matcher(pattern).find()
        || (long) pattern.length() * replacement.length() > LONGEST_STRING) {
      throw new IllegalArgumentException(pattern);
    }
    return replaceMatches(text, pattern, replacement);
  }

  /** As {@link Date#toString}, but in the job's zone. */
  String describe(Date date) {
    return format("EEE MMM dd HH:mm:ss zzz yyyy", Locale.US).format(date);
  }

  @Override
  public @Nullable Object get(String name) {
    return null;
  }

  @Override
  public boolean has(String name) {
    return false;
  }

  @Override
  public void set(String name, Object value) {
    throw new UnsupportedOperationException("Expressions have no variables.");
  }

  private DateTime dateTime(Object[] arguments) {
    List<Object> values = new ArrayList<>(Arrays.asList(arguments));
    DateTimeZone zone =
        !values.isEmpty() && values.get(values.size() - 1) instanceof DateTimeZone
            ? (DateTimeZone) values.remove(values.size() - 1)
            : DateTimeZone.forTimeZone(TimeZone.getTimeZone(now.getZone().normalized()));
    if (values.isEmpty()) {
      return new DateTime(now.toInstant().toEpochMilli(), zone);
    }
    if (values.size() == 1) {
      Object instant = requireNonNull(values.get(0));
      return new DateTime(
          instant instanceof Number millis ? Long.valueOf(millis.longValue()) : instant, zone);
    }
    if (values.size() < 3) {
      throw new IllegalArgumentException("a date needs a year, a month and a day");
    }
    int[] fields = new int[7];
    for (int index = 0; index < values.size(); index++) {
      fields[index] = (Integer) values.get(index);
    }
    return new DateTime(
        fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6], zone);
  }

  private SimpleDateFormat format(String pattern, Locale locale) {
    SimpleDateFormat format = new SimpleDateFormat(pattern, locale);
    format.setTimeZone(TimeZone.getTimeZone(now.getZone()));
    return format;
  }

  private static String only(Object[] arguments) {
    if (arguments.length == 1 && arguments[0] instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException("one string is needed");
  }

  private static String replaceMatches(String text, String pattern, String replacement) {
    StringBuilder result = new StringBuilder();
    Matcher match = Pattern.compile(pattern).matcher(text);
    while (match.find()) {
      match.appendReplacement(result, replacement);
      if (result.length() > LONGEST_STRING) {
        throw new IllegalArgumentException("too long a result");
      }
    }
    return match.appendTail(result).toString();
  }
}
