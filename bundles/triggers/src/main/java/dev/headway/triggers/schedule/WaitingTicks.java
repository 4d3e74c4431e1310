package dev.headway.triggers.schedule;

import dev.headway.core.Durations;
import dev.headway.core.run.Occasion;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.triggers.condition.Conditions;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Evaluates the ticks that are waiting for their conditions. They are only rows in the store, and
 * occupy no slot and no thread.
 */
public record WaitingTicks(
    TriggerStore store, ScheduleBook book, Conditions conditions, Clock clock) {
  private static final Duration LONGEST_WAIT = Duration.ofDays(10);

  /** Releases or expires each waiting tick as needed. Returns whether any is still waiting. */
  public boolean look() {
    boolean isAnyLeft = false;
    List<Tick> expired = new ArrayList<>();
    conditions.beginLook();
    for (Tick tick : store.waitingTicks()) {
      isAnyLeft |=
          book.find(tick.scheduleId())
              .map(view -> goesOnWaiting(view.schedule(), tick, expired))
              .orElse(false);
    }
    // Store the expired ticks together, so that a schedule raises one alert for all of them.
    book.record(expired);
    return isAnyLeft;
  }

  private boolean goesOnWaiting(Schedule schedule, Tick tick, List<Tick> expired) {
    Optional<Tick> done = book.ifBackfilled(schedule, tick);
    if (done.isPresent()) {
      book.record(List.of(done.get()));
      return false;
    }
    Occasion occasion = Entry.firing(schedule, tick).occasion();

    Optional<String> missing =
        schedule.pause() != null
            ? Optional.of("the schedule to be resumed")
            : conditions.missing(Conditions.Waiter.of(schedule), occasion);
    if (missing.isEmpty()) {
      book.release(tick);
      return false;
    }
    String what = missing.get() + ".";
    Duration patience =
        schedule.maxWaitMillis() > 0 ? Duration.ofMillis(schedule.maxWaitMillis()) : LONGEST_WAIT;
    // A missed tick gets its full waiting time, counted from when it was recorded.
    if (Timeline.of(clock).runningSince(tick.isLate() ? tick.changeTime() : tick.time())
        >= patience.toMillis()) {
      expired.add(
          tick.skipped(
              "It gave up after " + Durations.format(patience) + " of waiting for " + what,
              clock.millis()));
      return false;
    }
    if (!("Waiting for " + what).equals(tick.reason())) {
      book.record(List.of(tick.waitingFor("Waiting for " + what)));
    }
    return true;
  }
}
