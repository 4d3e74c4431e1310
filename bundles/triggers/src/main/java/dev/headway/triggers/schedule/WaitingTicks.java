package dev.headway.triggers.schedule;

import dev.headway.core.Durations;
import dev.headway.core.run.Occasion;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.triggers.condition.TriggerConditionEvaluator;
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
    TriggerStore store,
    ScheduleManager scheduleManager,
    TriggerConditionEvaluator conditions,
    Clock clock) {
  private static final Duration DEFAULT_MAX_WAIT = Duration.ofDays(10);

  /** Releases or expires each waiting tick as needed. Returns whether any is still waiting. */
  public boolean checkAll() {
    boolean isAnyLeft = false;
    List<Tick> expired = new ArrayList<>();
    conditions.beginPass();
    Timeline readAt = scheduleManager.refresh();
    for (Tick tick : store.waitingTicks()) {
      if (!Timeline.of(clock).lastSetting().equals(readAt.lastSetting())) {
        // The list is out of date. The step of the clock causes another pass.
        isAnyLeft = true;
        break;
      }
      isAnyLeft |=
          scheduleManager
              .find(tick.scheduleId())
              .map(view -> keepsWaiting(view.schedule(), tick, readAt, expired))
              .orElse(false);
    }
    // Store the expired ticks together, so that a schedule raises one alert for all of them.
    record(expired, readAt);
    return isAnyLeft;
  }

  private boolean keepsWaiting(Schedule schedule, Tick tick, Timeline readAt, List<Tick> expired) {
    Optional<Tick> done = scheduleManager.ifBackfilled(schedule, tick);
    if (done.isPresent()) {
      record(List.of(done.get()), readAt);
      return false;
    }
    Occasion occasion = ScheduleEntry.firing(schedule, tick).occasion();

    Optional<String> missing =
        schedule.pause() != null
            ? Optional.of("the schedule to be resumed")
            : conditions.missing(TriggerConditionEvaluator.Waiter.of(schedule), occasion);
    if (missing.isEmpty()) {
      scheduleManager.changeWaiting(readAt, dispatcher -> dispatcher.release(tick));
      return false;
    }
    String what = missing.get() + ".";
    Duration maxWait =
        schedule.maxWaitMillis() > 0
            ? Duration.ofMillis(schedule.maxWaitMillis())
            : DEFAULT_MAX_WAIT;
    // A missed tick gets its full waiting time, counted from when it was recorded.
    if (Timeline.of(clock).runningSince(tick.isLate() ? tick.changeTime() : tick.time())
        >= maxWait.toMillis()) {
      expired.add(
          tick.skipped(
              "It gave up after " + Durations.format(maxWait) + " of waiting for " + what,
              clock.millis()));
      return false;
    }
    if (!("Waiting for " + what).equals(tick.reason())) {
      record(List.of(tick.waitingFor("Waiting for " + what)), readAt);
    }
    return true;
  }

  private void record(List<Tick> ticks, Timeline readAt) {
    scheduleManager.changeWaiting(readAt, dispatcher -> dispatcher.record(ticks));
  }
}
