package dev.headway.project.expression;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.Locale;

/** A {@link Date} whose fields and text are those of the job's zone, and not of the machine's. */
@SuppressWarnings({"deprecation", "JavaUtilDate"}) // Existing projects call these methods.
public final class ZonedDate extends Date {
  private static final long serialVersionUID = 1;

  /** How {@link Date} prints itself. */
  static final String DEFAULT_PATTERN = "EEE MMM dd HH:mm:ss zzz yyyy";

  private final ZonedDateTime time;
  private final String pattern;

  ZonedDate(long millis, ZoneId zone, String pattern) {
    super(millis);
    this.time = Instant.ofEpochMilli(millis).atZone(zone);
    this.pattern = pattern;
  }

  @Override
  public int getYear() {
    return time.getYear() - 1900;
  }

  @Override
  public int getMonth() {
    return time.getMonthValue() - 1;
  }

  @Override
  public int getDate() {
    return time.getDayOfMonth();
  }

  @Override
  public int getDay() {
    return time.getDayOfWeek().getValue() % 7;
  }

  @Override
  public int getHours() {
    return time.getHour();
  }

  @Override
  public int getMinutes() {
    return time.getMinute();
  }

  @Override
  public int getSeconds() {
    return time.getSecond();
  }

  @Override
  public String toString() {
    // A Timestamp drops the zeros at the end of its fraction.
    return DateTimeFormatter.ofPattern(pattern, Locale.US)
        .format(time)
        .replaceFirst("(\\.\\d+?)0+$", "$1");
  }
}
