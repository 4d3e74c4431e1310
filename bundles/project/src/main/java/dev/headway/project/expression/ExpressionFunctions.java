package dev.headway.project.expression;

import static dev.headway.project.text.MessageText.quote;

import java.text.DateFormat;
import java.text.ParsePosition;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.jexl3.JexlContext;
import org.joda.time.DateTime;
import org.joda.time.Instant;
import org.joda.time.LocalDate;
import org.joda.time.LocalDateTime;
import org.joda.time.LocalTime;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/**
 * Replacements for constructors, for the date methods that would use the machine's clock or zone,
 * and for the string methods whose results can grow without bound. JEXL looks here by reflection
 * for functions, and for methods that their receiver does not offer.
 */
public final class ExpressionFunctions implements JexlContext {
  private static final int MAX_STRING_LENGTH = 10_000;

  /** Without repetition or alternatives, a regular expression cannot backtrack. */
  private static final Pattern BACKTRACKS = Pattern.compile("[*+?{|]");

  private static final Pattern SHIFT = Pattern.compile("([+-]\\d{1,6})([yMwdhms])");

  private final AllowedConstructors constructors;
  private final ZonedDateTime now;
  private final ZonedDateTime logical;

  ExpressionFunctions(ZonedDateTime now, ZonedDateTime logical) {
    this.constructors = new AllowedConstructors(now);
    this.logical = logical;
    this.now = now;
  }

  public Object construct(String type, Object... arguments) {
    return constructors.construct(type, arguments);
  }

  /** The run's logical time, in its schedule's zone. */
  public DateTime logical() {
    return new DateTime(logical.toInstant().toEpochMilli(), AllowedConstructors.zoneOf(logical));
  }

  /**
   * Formats the logical time with a pattern, or shifts it. An argument that looks like a shift is
   * treated as one, because as a pattern it would give a meaningless number.
   */
  public Object logical(String patternOrShift) {
    return patternOrShift.matches("[+-]\\d+ ?[A-Za-z]+|\\d+[a-zM]")
        ? shifted(patternOrShift)
        : logical().toString(patternOrShift);
  }

  /** Shifts the logical time, as by {@code -1d}, and then formats it. */
  public String logical(String shift, String pattern) {
    return shifted(shift).toString(pattern);
  }

  private DateTime shifted(String shift) {
    Matcher parts = SHIFT.matcher(shift);
    if (!parts.matches()) {
      throw new ExpressionException(
          "%s is not a shift. Write a sign, a number and one of y, M, w, d, h, m and s, as in '-1d'."
              .formatted(quote(shift)));
    }
    int amount = Integer.parseInt(parts.group(1));
    return switch (parts.group(2)) {
      case "y" -> logical().plusYears(amount);
      case "M" -> logical().plusMonths(amount);
      case "w" -> logical().plusWeeks(amount);
      case "d" -> logical().plusDays(amount);
      case "h" -> logical().plusHours(amount);
      case "m" -> logical().plusMinutes(amount);
      default -> logical().plusSeconds(amount);
    };
  }

  public String replace(String text, String target, String replacement) {
    return replaceMatches(text, Pattern.quote(target), Matcher.quoteReplacement(replacement));
  }

  public String replaceAll(String text, String pattern, String replacement) {
    if (BACKTRACKS.matcher(pattern).find()
        || (long) pattern.length() * replacement.length() > MAX_STRING_LENGTH) {
      throw new ExpressionException(
          "replaceAll takes only a short pattern with none of * + ? { and |. Use replace.");
    }
    return replaceMatches(text, pattern, replacement);
  }

  public Date parse(DateFormat format, String text) {
    ParsePosition position = new ParsePosition(0);
    Date date = format.parse(text, position);
    if (date == null) {
      throw new ExpressionException(quote(text) + " is not a date in the format's pattern.");
    }
    return constructors.dateAt(date.toInstant().toEpochMilli());
  }

  public Date getTime(Calendar calendar) {
    return constructors.dateAt(calendar.getTimeInMillis());
  }

  public Date toDate(ReadableInstant instant) {
    return constructors.dateAt(instant.getMillis());
  }

  public Date toDate(LocalDate day) {
    return toDate(toDateTimeAtStartOfDay(day));
  }

  public Date toDate(LocalDateTime time) {
    return toDate(toDateTime(time));
  }

  public DateTime toDateTime(LocalDateTime time) {
    return time.toDateTime(AllowedConstructors.zoneOf(now));
  }

  public DateTime toDateTime(Instant instant) {
    return constructors.dateTime(instant);
  }

  public DateTime toDateTime(LocalDate day, LocalTime time) {
    return day.toDateTime(time, AllowedConstructors.zoneOf(now));
  }

  public DateTime toDateTimeAtStartOfDay(LocalDate day) {
    return day.toDateTimeAtStartOfDay(AllowedConstructors.zoneOf(now));
  }

  public DateTime toDateTimeAtCurrentTime(LocalDate day) {
    return constructors.dateTime().withFields(day);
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

  private static String replaceMatches(String text, String pattern, String replacement) {
    StringBuilder result = new StringBuilder();
    Matcher match = Pattern.compile(pattern).matcher(text);
    while (match.find()) {
      match.appendReplacement(result, replacement);
      if (result.length() > MAX_STRING_LENGTH) {
        throw new ExpressionException("The result of a replacement is too long.");
      }
    }
    return match.appendTail(result).toString();
  }
}
