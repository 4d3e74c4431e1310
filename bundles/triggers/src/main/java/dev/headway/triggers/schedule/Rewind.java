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
 * Lets schedules tick again once a clock that was ahead has been set back. A schedule has come as
 * far as its last stored tick, so those that the wrong clock made would silence it until their
 * times.
 */
final class Rewind {
  /**
   * A run that began no earlier than this before its tick stands for that tick. One that was
   * earlier cannot have had the tick's data. cron draws the line at the same place.
   */
  private static final long EARLIEST_RUN = Duration.ofHours(3).toMillis();

  /** A run that is submitted while this works must not be taken for one of the wrong clock's. */
  private static final long MARGIN = Duration.ofMinutes(1).toMillis();

  private final TriggerStore store;
  private Optional<ClockStep> setting = Optional.empty();
  private long nextTime = Long.MAX_VALUE;

  Rewind(TriggerStore store) {
    this.store = store;
  }

  /** Whether the schedules must be read again. */
  boolean isDue(Timeline time) {
    return time.now() >= nextTime || !time.lastSetting().equals(setting);
  }

  /** When they must, if the clock is not set before then. */
  long nextTime() {
    return nextTime;
  }

  /** Doing this twice is the same as doing it once, so a crash needs no handling. */
  List<Schedule> schedules(Timeline time) {
    Timeline.Correction correction = time.correction().orElse(null);
    if (correction != null) {
      if (!correction.wasFromStart()) {
        long keptUntil = correction.corrected() + EARLIEST_RUN;
        store.markPremature(time.now() + MARGIN, keptUntil);
        store.forgetTicksAfter(time.now(), correction.first(), keptUntil);
      }
      store.schedules().stream()
          .filter(schedule -> schedule.since() > time.now())
          .forEach(schedule -> store.put(corrected(schedule, correction)));
    }
    List<Schedule> schedules = store.schedules();
    nextTime = Long.MAX_VALUE;
    // Nothing says which clock was right, so the ticks are kept, and are passed over in their time.
    if (correction != null && correction.wasFromStart() && time.now() < correction.first()) {
      nextTime = correction.first();
      schedules = schedules.stream().map(schedule -> before(schedule, correction)).toList();
    }
    setting = time.lastSetting();
    return schedules;
  }

  /** One that was set by the wrong clock starts at the correction. */
  private static Schedule corrected(Schedule schedule, Timeline.Correction correction) {
    Timing timing = schedule.timing();
    // A start that is left out is the present, without its milliseconds.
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
