package dev.headway.triggers.schedule;

import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.trigger.Schedule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Fills the index from the store. What a schedule has fired is determined by its stored ticks
 * alone, so after any write with an unknown outcome the schedules are simply reloaded. The lock of
 * {@link ScheduleManager} guards it.
 */
final class ScheduleLoader {
  static final String HELD = "the server was down, or held after a restore";

  private final TriggerStore store;
  private final ScheduleCheck check;
  private final ScheduleIndex index;
  private final ClockCorrectionHandler clockCorrection;

  /** Ticks up to this time were missed, because the server was down or held after a restore. */
  private long missedUpTo;

  private String missedReason = "the server was down";
  private volatile boolean isHeld;
  private boolean isStale;

  ScheduleLoader(TriggerStore store, ScheduleCheck check, ScheduleIndex index) {
    this.store = store;
    this.check = check;
    this.index = index;
    this.clockCorrection = new ClockCorrectionHandler(store);
    this.missedUpTo = check.clock().millis();
  }

  /** Reloads the schedules if a write has failed, or if a change of the clock requires it. */
  void refresh(Timeline time) {
    if (isStale || clockCorrection.isDue(time)) {
      reload(time);
    }
  }

  /** Runs a change of both the store and the index. If it throws, the next refresh reloads. */
  void update(Runnable change) {
    boolean wasStale = isStale;
    isStale = true;
    change.run();
    isStale = wasStale;
  }

  /** Returns when a clock correction next requires a reload. */
  long nextTime() {
    return clockCorrection.nextTime();
  }

  /** Returns whether the hold after a restore was in force at the last load. */
  boolean isHeld() {
    return isHeld;
  }

  void reload(Timeline time) {
    isStale = true;
    List<Schedule> stored = clockCorrection.schedules(time);
    missedUpTo = isHeld ? time.now() : Math.min(missedUpTo, time.now());
    missedReason = isHeld ? HELD : missedReason;
    isHeld = store.isHeld();
    index.clear();
    Map<List<Object>, Boolean> needsPast = new HashMap<>();
    for (Schedule schedule : stored) {
      boolean needsPrevious =
          needsPast.computeIfAbsent(
              ScheduleIndex.flowKey(schedule), any -> check.needsPrevious(schedule));
      addToIndex(schedule, needsPrevious, missedUpTo, missedReason);
    }
    isStale = false;
  }

  void addToIndex(Schedule schedule, boolean needsPrevious, long missedUntil, String why) {
    index.put(
        new ScheduleEntry(
            schedule,
            check.timetables().read(schedule.timing()),
            needsPrevious || !schedule.conditions().isEmpty(),
            missedUntil,
            why));
  }
}
