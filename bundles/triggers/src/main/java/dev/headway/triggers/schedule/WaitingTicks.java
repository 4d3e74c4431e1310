package dev.headway.triggers.schedule;

import dev.headway.core.Durations;
import dev.headway.core.run.Occasion;
import dev.headway.core.store.TriggerStore;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Tick;
import dev.headway.triggers.condition.Conditions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Looks at the ticks that wait for data. They are rows in the store, and hold no slot and no
 * thread.
 */
public record WaitingTicks(
    TriggerStore store, ScheduleBook book, Conditions conditions, Clock clock) {
  private static final Duration LONGEST_WAIT = Duration.ofDays(10);

  /** Returns whether any is still waiting. */
  public boolean look() {
    boolean isAnyLeft = false;
    conditions.beginLook();
    for (Tick tick : store.waitingTicks()) {
      isAnyLeft |=
          book.find(tick.scheduleId())
              .map(view -> goesOnWaiting(view.schedule(), tick))
              .orElse(false);
    }
    return isAnyLeft;
  }

  private boolean goesOnWaiting(Schedule schedule, Tick tick) {
    Optional<Tick> done = book.ifBackfilled(schedule, tick);
    if (done.isPresent()) {
      book.settle(done.get(), false);
      return false;
    }
    Occasion occasion = Entry.firing(schedule, tick).occasion();

    List<String> missing =
        schedule.pause() != null
            ? List.of("the schedule to be resumed")
            : conditions.missing(schedule, occasion);
    if (missing.isEmpty()) {
      book.settle(tick, true);
      return false;
    }
    String what = String.join("; and for ", missing) + ".";
    Duration patience =
        schedule.maxWaitMillis() > 0 ? Duration.ofMillis(schedule.maxWaitMillis()) : LONGEST_WAIT;
    // A tick that was missed has its whole wait from when it was taken up.
    if (clock.millis() - (tick.isLate() ? tick.changeTime() : tick.time()) >= patience.toMillis()) {
      book.settle(
          tick.skipped(
              "It gave up after " + Durations.format(patience) + " of waiting for " + what,
              clock.millis()),
          false);
      return false;
    }
    if (!("Waiting for " + what).equals(tick.reason())) {
      book.settle(tick.waitingFor("Waiting for " + what), false);
    }
    return true;
  }
}
