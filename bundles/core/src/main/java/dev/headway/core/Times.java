package dev.headway.core;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;

/**
 * Parses and formats the times and time zones that users enter. Invalid text causes a {@link
 * RefusedException} whose message names the field that the text came from.
 */
public final class Times {
  private Times() {}

  /**
   * Parses the id of a time zone, such as {@code Europe/Berlin}.
   *
   * @param field the name of the input, for the error message
   * @throws RefusedException if there is no such zone
   */
  public static ZoneId zone(String field, String text) {
    try {
      return ZoneId.of(text.strip());
    } catch (DateTimeException e) {
      throw RefusedException.invalid(
          "'%s' must be a zone such as Europe/Berlin, not '%s'.".formatted(field, text));
    }
  }

  /** Returns whether the text has the form of a date without a time, such as {@code 2026-03-07}. */
  public static boolean isDate(String text) {
    return text.strip().matches("\\d{4}-\\d\\d-\\d\\d");
  }

  /**
   * Parses an ISO 8601 date or time, and returns it in epoch milliseconds. A date means the start
   * of that day.
   *
   * @param field the name of the input, for the error message
   * @param zone the time zone of a date, and of a time that has no offset
   * @throws RefusedException if the text is malformed, or its year is not from 1971 to 2199
   */
  public static long parse(String field, String text, ZoneId zone) {
    String given = text.strip().replace(' ', 'T');
    try {
      ZonedDateTime time =
          isDate(given)
              ? LocalDate.parse(given).atStartOfDay(zone)
              : ZonedDateTime.parse(given, DateTimeFormatter.ISO_DATE_TIME.withZone(zone));
      if (time.getYear() > 1970 && time.getYear() < 2200) {
        return time.toInstant().toEpochMilli();
      }
    } catch (DateTimeException e) {
      // The exception below covers both malformed text and a year that is out of range.
    }
    throw RefusedException.invalid(
        "'%s' must be a date or a time from 1971 to 2199, such as 2026-03-07, 2026-03-07T04:00 or 2026-03-07T04:00+01:00, not '%s'."
            .formatted(field, text));
  }

  /** Formats epoch milliseconds as ISO 8601, to the second, with the offset of the given zone. */
  public static String format(long time, ZoneId zone) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
        Instant.ofEpochSecond(Math.floorDiv(time, 1000)).atZone(zone));
  }
}
