package dev.headway.internal.trigger;

import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a schedule's ticks are. With neither a cron expression nor a period, there is one, at the
 * start.
 *
 * @param cron Quartz's six or seven fields, or Unix's five
 * @param period a number and one of {@code y M w d h m s}, counted from the start
 * @param start no tick is before it
 * @param end no tick is after it
 */
public record Timing(
    @Nullable String cron, @Nullable String period, String zone, long start, long end) {
  /** What gives a flow with no schedule its intervals. */
  public static Timing eachMidnight(ZoneId zone) {
    return new Timing("0 0 * * *", null, zone.getId(), -1, -1);
  }

  /** Whether it has more than one tick. */
  public boolean repeats() {
    return cron != null || period != null;
  }

  /** This timing from the start of an earlier one, if it has begun and has the same ticks. */
  public Optional<Timing> continuing(Timing earlier, long now) {
    boolean isSame =
        Objects.equals(cron, earlier.cron)
            && Objects.equals(period, earlier.period)
            && zone.equals(earlier.zone)
            && (cron != null ? start <= now : start == earlier.start);
    return Optional.of(new Timing(cron, period, zone, earlier.start, end))
        .filter(any -> isSame && (end < 0 || end >= earlier.start));
  }
}
