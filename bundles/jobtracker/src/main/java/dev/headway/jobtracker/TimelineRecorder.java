package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.time.ClockStep;
import dev.headway.internal.time.SteadyClock;
import dev.headway.internal.time.Timeline;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores the clock's timeline (its history of steps), so that the age of a stored time stays
 * correct across restarts and failovers.
 */
final class TimelineRecorder {
  private static final Logger LOG = LoggerFactory.getLogger(TimelineRecorder.class);

  /** How often the current time is stored. The next server to start checks its clock against it. */
  private static final long PERIOD_MILLIS = Duration.ofMinutes(1).toMillis();

  private final RunStore store;
  private Timeline stored;

  TimelineRecorder(Clock clock, RunStore store) {
    this.store = store;
    Optional<Timeline> last = store.timeline();
    boolean isNew = store.lastRunId() == 0;
    if (clock instanceof SteadyClock steady) {
      steady.resume(
          now ->
              last.map(known -> known.resumedAt(now)).orElseGet(() -> initialTimeline(now, isNew)));
    }
    stored = Timeline.of(clock);
    if (last.filter(known -> stored.setSince(known) < 0).isPresent()) {
      LOG.warn(
          "The clock shows {}, and a server has already run at {}. No tick that is recorded is repeated.",
          Times.format(stored.now(), clock.getZone()),
          Times.format(last.get().now(), clock.getZone()));
    }
    store.setTimeline(stored);
  }

  private static Timeline initialTimeline(long now, boolean isNew) {
    Timeline blank = new Timeline(now, List.of());
    return isNew ? blank.after(ClockStep.Kind.FIRST, now) : blank;
  }

  /** Returns whether the store already has every clock step in the given timeline. */
  boolean isCurrent(Timeline time) {
    return time.steps().equals(stored.steps());
  }

  void update(Timeline time) {
    if (!isCurrent(time)) {
      store.setTimeline(time);
      stored = time;
    } else if (time.now() - stored.now() >= PERIOD_MILLIS) {
      stored = time;
      try {
        store.setTimeline(time);
      } catch (RefusedException storeUnavailable) {
        // The stored time is not needed until the next start, and the write is retried in a minute.
      }
    }
  }
}
