package dev.headway.triggers.schedule;

import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import dev.headway.internal.trigger.Tick;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The ticks for which a restored server would start runs: those that are waiting, and those that it
 * has missed.
 */
public record HeldTicks(TriggerStore store, ScheduleManager scheduleManager, Clock clock) {
  /**
   * Returns the ticks by schedule, oldest first. Missed ticks are left out if the schedule's policy
   * is to skip them.
   */
  public Map<Schedule, List<Tick>> all() {
    Map<Long, List<Tick>> waiting =
        store.waitingTicks().stream().collect(Collectors.groupingBy(Tick::scheduleId));
    Map<Schedule, List<Tick>> all = new LinkedHashMap<>();
    for (Schedules.View view : scheduleManager.list()) {
      Schedule schedule = view.schedule();
      List<Tick> ticks = new ArrayList<>(waiting.getOrDefault(schedule.id(), List.of()));
      if (schedule.missed() != Schedule.Missed.NONE) {
        missed(schedule.id()).stream()
            .filter(tick -> tick.state() == Tick.State.WAITING)
            .forEach(ticks::add);
      }
      if (!ticks.isEmpty()) {
        all.put(schedule, ticks);
      }
    }
    return all;
  }

  /**
   * Computes the missed ticks on a copy of the entry, so that the schedule itself does not advance.
   */
  private List<Tick> missed(long id) {
    long now = clock.millis();
    ScheduleEntry copy;
    synchronized (scheduleManager) {
      ScheduleEntry entry = scheduleManager.entry(id);
      copy =
          new ScheduleEntry(
              entry.schedule.storedAs(id, entry.last()),
              entry.timetable,
              entry.hasConditions,
              now,
              ScheduleLoader.HELD);
    }
    return Schedule.CREATED_PAUSED.equals(copy.schedule.pause())
        ? List.of()
        : copy.takeDue(now, false);
  }

  public void abandon(Set<Long> schedules, String user) {
    String reason =
        "It was abandoned by %s after a restore, and may have run since the backup."
            .formatted(user);
    synchronized (scheduleManager) {
      try {
        scheduleManager.record(
            Stream.concat(
                    store.waitingTicks().stream()
                        .filter(tick -> schedules.contains(tick.scheduleId())),
                    schedules.stream().flatMap(id -> missed(id).stream()))
                .map(
                    tick ->
                        tick.state() == Tick.State.WAITING
                            ? tick.abandoned(reason, clock.millis())
                            : tick)
                .toList());
      } finally {
        scheduleManager.forceReload();
      }
    }
  }

  /** Reloads the schedules. Call this after the hold has been removed from the store. */
  public void release() {
    scheduleManager.forceReload();
  }
}
