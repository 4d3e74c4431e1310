package dev.headway.cli.azkaban.schedule;

import dev.headway.core.RefusedException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The period of an Azkaban schedule. */
record AzkabanPeriod(long amount, ChronoUnit unit) {
  private static final Pattern TEXT =
      Pattern.compile("([1-9]\\d{0,8}) (year|month|week|day|hour|minute|second)\\(s\\)");

  /** Reads a period such as {@code 2 day(s)}. Empty for a schedule that does not repeat. */
  static Optional<AzkabanPeriod> parse(String text) {
    if (text.isEmpty() || text.equals("null")) {
      return Optional.empty();
    }
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw RefusedException.invalid("Its period, '%s', has an unknown form.".formatted(text));
    }
    return Optional.of(
        new AzkabanPeriod(
            Long.parseLong(parts.group(1)),
            ChronoUnit.valueOf(parts.group(2).toUpperCase(Locale.ROOT) + "S")));
  }

  /**
   * Returns the due times from the first one on. Azkaban adds the period to the previous due time,
   * so a short month or a skipped hour moves all later times.
   */
  LongStream dueTimes(long first, ZoneId zone) {
    return Stream.iterate(Instant.ofEpochMilli(first).atZone(zone), time -> time.plus(amount, unit))
        .mapToLong(time -> time.toInstant().toEpochMilli());
  }

  /** Returns the period in Headway's form, such as {@code 2d}. */
  @Override
  public String toString() {
    return amount
        + (unit == ChronoUnit.MONTHS ? "M" : unit.name().substring(0, 1).toLowerCase(Locale.ROOT));
  }
}
