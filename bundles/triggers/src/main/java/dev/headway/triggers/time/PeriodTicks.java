package dev.headway.triggers.time;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Ticks at a fixed period from a start. Each tick is computed from the start, so neither a short
 * month nor a daylight-saving change shifts the later ones.
 */
record PeriodTicks(ZonedDateTime start, long amount, ChronoUnit unit) implements TickSeries {
  private static final Pattern PERIOD = Pattern.compile("([1-9]\\d{0,4}) ?([yMwdhms])");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "y",
          ChronoUnit.YEARS,
          "M",
          ChronoUnit.MONTHS,
          "w",
          ChronoUnit.WEEKS,
          "d",
          ChronoUnit.DAYS,
          "h",
          ChronoUnit.HOURS,
          "m",
          ChronoUnit.MINUTES,
          "s",
          ChronoUnit.SECONDS);

  static PeriodTicks of(String period, ZonedDateTime start) {
    Matcher parts = PERIOD.matcher(period.strip());
    if (!parts.matches()) {
      throw RefusedException.invalid(
          "'period' must be a number and one of y, M, w, d, h, m and s, such as 2d, not '%s'."
              .formatted(period));
    }
    return new PeriodTicks(
        start, Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))));
  }

  @Override
  public OptionalLong after(long time) {
    long number =
        Math.floorDiv(
                unit.between(start, Instant.ofEpochMilli(time).atZone(start.getZone())), amount)
            - 2;
    while (tick(number) <= time) {
      number++;
    }
    return OptionalLong.of(tick(number));
  }

  private long tick(long number) {
    if (unit.isTimeBased()) {
      return start.plus(number * amount, unit).toInstant().toEpochMilli();
    }
    LocalDateTime wall = start.toLocalDateTime().plus(number * amount, unit);
    ZoneOffsetTransition change = start.getZone().getRules().getTransition(wall);
    return (change != null && change.isGap()
            ? change.getInstant()
            : wall.atZone(start.getZone()).toInstant())
        .toEpochMilli();
  }
}
