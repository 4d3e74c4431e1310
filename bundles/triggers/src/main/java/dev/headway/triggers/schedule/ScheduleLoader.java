package dev.headway.triggers.schedule;

import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.trigger.Schedule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills the index from the store. The book's lock guards it. */
final class ScheduleLoader {
  static final String HELD = "the server was down, or held after a restore";

  private final TriggerStore store;
  private final ScheduleCheck check;
  private final ScheduleIndex index;
  private final Rewind rewind;

  /** Ticks up to this time passed while nobody was there to fire them. */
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

  /** Whether the clock calls for it. */
  boolean isDue(Timeline time) {
    return rewind.isDue(time);
  }

  /** When the clock next does. */
  long nextTime() {
    return rewind.nextTime();
  }

  /** As the store last said. */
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
