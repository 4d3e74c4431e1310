package dev.headway.triggers.schedule;

import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.time.ClockStep;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Lets schedules tick again after a clock that was ahead has been set back. A schedule continues
 * from its last stored tick, so the ticks stored under the wrong clock would otherwise stop it
 * until their times are reached.
 */
final class ClockCorrectionHandler {
  /**
   * A run that began at most this long before its tick's true time counts for that tick. An earlier
   * one cannot have had the tick's data. Unix cron uses the same limit.
   */
  private static final long MAX_EARLY_MILLIS = Duration.ofHours(3).toMillis();

  /**
   * Keeps a run that is submitted during the correction from being mistaken for one submitted under
   * the wrong clock.
   */
  private static final long MARGIN_MILLIS = Duration.ofMinutes(1).toMillis();

  private final TriggerStore store;
  private Optional<ClockStep> setting = Optional.empty();
  private long nextTime = Long.MAX_VALUE;

  ClockCorrectionHandler(TriggerStore store) {
    this.store = store;
  }

  /** Returns whether the schedules must be reloaded. */
  boolean isDue(Timeline time) {
    return time.now() >= nextTime || !time.lastSetting().equals(setting);
  }

  /** Returns when the schedules must next be reloaded, unless the clock is set before then. */
  long nextTime() {
    return nextTime;
  }

  /**
   * Applies the latest clock correction to the store, and returns the schedules. This is
   * idempotent, so a crash needs no special handling.
   */
  List<Schedule> schedules(Timeline time) {
    Timeline.Correction correction = time.correction().orElse(null);
    if (correction != null) {
      if (!correction.wasFromStart()) {
        long keptUntil = correction.corrected() + MAX_EARLY_MILLIS;
        store.markPremature(time.now() + MARGIN_MILLIS, keptUntil);
        store.deleteTicksAfter(time.now(), correction.first(), keptUntil);
      }
      store.schedules().stream()
          .filter(schedule -> schedule.since() > time.now())
          .forEach(schedule -> store.put(corrected(schedule, correction)));
    }
    List<Schedule> schedules = store.schedules();
    nextTime = Long.MAX_VALUE;
    // It is unknown which clock was right, so the ticks are kept, and are not fired again when
    // their time comes.
    if (correction != null && correction.wasFromStart() && time.now() < correction.first()) {
      nextTime = correction.first();
      schedules = schedules.stream().map(schedule -> before(schedule, correction)).toList();
    }
    setting = time.lastSetting();
    return schedules;
  }

  /**
   * Moves a schedule back to the corrected time. If it was created under the wrong clock, its start
   * moves too.
   */
  private static Schedule corrected(Schedule schedule, Timeline.Correction correction) {
    Timing timing = schedule.timing();
    // A start that the user left out defaults to the current time, truncated to seconds.
    boolean wasSetThen =
        timing.repeats()
            && timing.start() > correction.first() - 1000
            && timing.start() <= Math.min(correction.last(), schedule.since());
    long start = wasSetThen ? correction.corrected() / 1000 * 1000 : timing.start();
    return schedule
        .withTiming(new Timing(timing.cron(), timing.period(), timing.zone(), start, timing.end()))
        .storedAs(schedule.id(), correction.corrected());
  }

  private Schedule before(Schedule schedule, Timeline.Correction correction) {
    if (schedule.since() < correction.first()) {
      return schedule;
    }
    return schedule.storedAs(
        schedule.id(),
        store.ticks(schedule.id(), correction.first(), 1).stream()
            .mapToLong(Tick::time)
            .max()
            .orElse(correction.corrected()));
  }
}
