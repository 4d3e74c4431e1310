package dev.headway.cli.azkaban.schedule;

import dev.headway.cli.azkaban.source.AzkabanTimes;
import dev.headway.cli.azkaban.source.ExecutionHistory;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Compares the next time that Azkaban gives for a schedule with the next tick that Headway
 * computes.
 */
record NextTimeCheck(Timetable.Reader timetables, AzkabanTimes times, long now) {

  /** Returns a sentence with both times, if they differ. */
  Optional<String> difference(Timing timing, long next) {
    // A tick that is about to happen is ignored, because the two machines' clocks may differ.
    OptionalLong own =
        timetables.read(timing).next(Math.min(now + ExecutionHistory.MAX_LAG_MILLIS, next - 1));
    return own.isPresent() && times.areShownAlike(own.getAsLong(), next)
        ? Optional.empty()
        : Optional.of(
            "Its next time is %s in Azkaban, but %s by Headway's rules (both in %s)."
                .formatted(
                    times.format(next),
                    own.isPresent() ? times.format(own.getAsLong()) : "never",
                    times.zone()));
  }
}
