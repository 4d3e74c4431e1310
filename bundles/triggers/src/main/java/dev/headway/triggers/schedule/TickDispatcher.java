package dev.headway.triggers.schedule;

import dev.headway.internal.time.Timeline;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/**
 * Fires the ticks that are due, and those that have finished waiting. The lock of {@link
 * ScheduleManager} guards it.
 *
 * @param onWaitingWork called when there may be work for waiting ticks or deadlines
 */
record TickDispatcher(
    ScheduleIndex index,
    ScheduleLoader loader,
    TickRecorder recorder,
    OwnerRights owners,
    Clock clock,
    boolean alertsOnMissedTicks,
    Runnable onWaitingWork) {
  /** Fires the ticks that are due, and returns the time of the next one. */
  long fireDue() {
    // One reading of the clock decides what is due, and nothing reloads until those ticks are
    // stored. If the clock is set back meanwhile, the next call finds them and undoes them.
    Timeline time = Timeline.of(clock);
    loader.refresh(time);
    if (loader.isHeld()) {
      return Long.MAX_VALUE;
    }
    long now = time.now();
    OwnerRights.RightsCheck users = owners.cachedCheck();
    index.due(now).forEach(entry -> pauseIfOwnerless(entry, users));
    loader.update(
        () -> {
          TickBatch batch = new TickBatch(recorder, this::scheduleOf, onWaitingWork);
          while (index.nextTime() <= now) {
            index.advanceFirst(entry -> batch.add(entry, entry.takeDue(now, alertsOnMissedTicks)));
          }
          batch.commit();
        });
    return Math.min(index.nextTime(), loader.nextTime());
  }

  /** Stores the new state of ticks, except those whose schedule has been deleted meanwhile. */
  void record(List<Tick> ticks) {
    recorder.record(
        ticks.stream().filter(tick -> index.find(tick.scheduleId()).isPresent()).toList(),
        this::scheduleOf);
  }

  /** Starts the run of a tick that was waiting, unless its schedule has been deleted or paused. */
  void release(Tick tick) {
    pauseIfOwnerless(tick.scheduleId());
    active(tick.scheduleId())
        .ifPresent(
            entry ->
                recorder.fire(
                    List.of(ScheduleEntry.firing(entry.schedule, tick)), this::scheduleOf));
  }

  /** Pauses the schedule if its user has lost the right to run its flow. */
  void pauseIfOwnerless(long id) {
    active(id).ifPresent(entry -> pauseIfOwnerless(entry, owners.cachedCheck()));
  }

  /**
   * This runs before a schedule's due ticks are taken, so that they count as missed during a pause.
   */
  private void pauseIfOwnerless(ScheduleEntry entry, OwnerRights.RightsCheck users) {
    Optional<String> denial = users.denialReason(entry.schedule);
    if (denial.isPresent()) {
      Schedule current = entry.schedule.storedAs(entry.id(), entry.last());
      loader.update(
          () -> loader.addToIndex(owners.pause(current, denial.get()), entry.hasConditions, 0, ""));
      onWaitingWork.run();
    }
  }

  private Optional<ScheduleEntry> active(long id) {
    return index.find(id).filter(entry -> entry.schedule.pause() == null);
  }

  private Schedule scheduleOf(long id) {
    return index.get(id).schedule;
  }
}
