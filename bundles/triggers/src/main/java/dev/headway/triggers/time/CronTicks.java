package dev.headway.triggers.time;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The ticks of a cron expression in a time zone. A fixed time that a daylight-saving change skips
 * fires at the moment of the change, and one that it repeats fires only the first time. An
 * expression with a wildcard or a step for its hours simply follows the wall clock.
 */
record CronTicks(CronFields fields, ZoneId zone) implements TickSeries {
  @Override
  public OptionalLong after(long time) {
    Instant from = Instant.ofEpochMilli(time);
    ZoneOffset offset = zone.getRules().getOffset(from);
    ZoneOffsetTransition change = zone.getRules().nextTransition(from);
    // Search one offset period at a time: between two zone transitions, wall time and real time
    // advance together.
    while (true) {
      Optional<LocalDateTime> wall = fields.after(LocalDateTime.ofInstant(from, offset));
      if (wall.isPresent() && (change == null || wall.get().isBefore(change.getDateTimeBefore()))) {
        from = wall.get().toInstant(offset);
        if (!fields.hasFixedHours()
            || offset.equals(zone.getRules().getValidOffsets(wall.get()).get(0))) {
          return OptionalLong.of(from.toEpochMilli());
        }
      } else if (change == null
          || (wall.isEmpty()
              && change
                  .getInstant()
                  .isAfter(Instant.ofEpochMilli(time).plus(Duration.ofDays(1))))) {
        return OptionalLong.empty();
      } else if (fields.hasFixedHours()
          && wall.filter(change.getDateTimeAfter()::isAfter).isPresent()) {
        return OptionalLong.of(change.getInstant().toEpochMilli());
      } else {
        from = change.getInstant().minusMillis(1);
        offset = change.getOffsetAfter();
        change = zone.getRules().nextTransition(change.getInstant());
      }
    }
  }
}
