package dev.headway.triggers.schedule;

import dev.headway.core.Times;
import dev.headway.core.run.Occasion;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;

/** Computes the logical time and the interval of a manually started run. */
record ManualOccasions(Timetable.Reader timetables, Clock clock) {
  /**
   * Returns the run's occasion.
   *
   * @param timing the timing of the flow's main schedule, if it has one
   * @param given the logical time that the user asked for, if any
   */
  Occasion of(Optional<Timing> timing, Optional<String> given) {
    ZoneId zone = timing.map(any -> ZoneId.of(any.zone())).orElse(clock.getZone());
    long time = given.map(text -> Times.parse("logicalTime", text, zone)).orElse(clock.millis());
    if (timing.isEmpty()) {
      return Occasion.manual(time, zone);
    }
    Timetable timetable = timetables.read(timing.get());
    // A date means that day's first tick, so that the run can replace the scheduled one.
    long first = timetable.after(time - 1).orElse(time);
    long logical =
        given.filter(Times::isDate).isPresent() && first - time < Duration.ofDays(1).toMillis()
            ? first
            : time;
    long end = first == logical ? logical : timetable.before(logical);
    return new Occasion(
        Occasion.Source.MANUAL, -1, logical, timetable.before(end), end, zone.getId());
  }
}
