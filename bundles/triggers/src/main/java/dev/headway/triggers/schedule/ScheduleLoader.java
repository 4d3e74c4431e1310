package dev.headway.triggers.schedule;

import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.trigger.Schedule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills the index from the store. The lock of {@link ScheduleBook} guards it. */
final class ScheduleLoader {
  static final String HELD = "the server was down, or held after a restore";

  private final TriggerStore store;
  private final ScheduleCheck check;
  private final ScheduleIndex index;
  private final Rewind rewind;

  /** Ticks up to this time were missed, because the server was down or held after a restore. */
  private long absentUntil;

  private String absence = "the server was down";
  private volatile boolean isHeld;

  ScheduleLoader(TriggerStore store, ScheduleCheck check, ScheduleIndex index) {
    this.store = store;
    this.check = check;
    this.index = index;
    this.rewind = new Rewind(store);
    this.absentUntil = check.clock().millis();
  }

  /** Returns whether a change of the clock requires a reload. */
  boolean isDue(Timeline time) {
    return rewind.isDue(time);
  }

  /** Returns when a clock correction next requires a reload. */
  long nextTime() {
    return rewind.nextTime();
  }

  /** Returns whether the hold after a restore was in force at the last load. */
  boolean isHeld() {
    return isHeld;
  }

  void load(Timeline time) {
    List<Schedule> stored = rewind.schedules(time);
    absentUntil = isHeld ? time.now() : Math.min(absentUntil, time.now());
    absence = isHeld ? HELD : absence;
    isHeld = store.isHeld();
    index.clear();
    Map<List<Object>, Boolean> needsPast = new HashMap<>();
    for (Schedule schedule : stored) {
      boolean needsPrevious =
          needsPast.computeIfAbsent(
              ScheduleIndex.flowKey(schedule), any -> check.needsPrevious(schedule));
      enter(schedule, needsPrevious, absentUntil, absence);
    }
  }

  Entry enter(Schedule schedule, boolean needsPrevious, long missedUntil, String why) {
    Entry entry =
        new Entry(
            schedule,
            check.timetables().read(schedule.timing()),
            needsPrevious || !schedule.conditions().isEmpty(),
            missedUntil,
            why);
    index.put(entry);
    return entry;
  }
}
