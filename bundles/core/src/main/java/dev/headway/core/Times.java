package dev.headway.core;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;

/**
 * Times and zones as people write them. What cannot be read is refused by the name of its field.
 */
public final class Times {
  private Times() {}

  public static ZoneId zone(String field, String text) {
    try {
      return ZoneId.of(text.strip());
    } catch (DateTimeException e) {
      throw RefusedException.invalid(
          "'%s' must be a zone such as Europe/Berlin, not '%s'.".formatted(field, text));
    }
  }

  public static boolean isDate(String text) {
    return text.strip().matches("\\d{4}-\\d\\d-\\d\\d");
  }

  /** A date means its start, and a time with no offset is in the zone. In epoch milliseconds. */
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
      // Refused below, in the same words as a year that is out of range.
    }
    throw RefusedException.invalid(
        "'%s' must be a date or a time from 1971 to 2199, such as 2026-03-07, 2026-03-07T04:00 or 2026-03-07T04:00+01:00, not '%s'."
            .formatted(field, text));
  }

  /** ISO 8601, to the second, with the zone's offset. */
  public static String format(long time, ZoneId zone) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
        Instant.ofEpochSecond(Math.floorDiv(time, 1000)).atZone(zone));
  }
}
