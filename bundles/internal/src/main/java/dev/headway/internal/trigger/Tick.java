package dev.headway.internal.trigger;

import org.jspecify.annotations.Nullable;

/**
 * One due time of a schedule, and what came of it.
 *
 * @param isLate whether it had been missed
 * @param reason what it waits for, or why it started no run
 * @param changeTime when it came to its state
 * @param deadline when to see whether its run has succeeded; -1 if there is no need, or once that
 *     is done. At the tick's own time, it tells of the tick having been missed
 */
public record Tick(
    long scheduleId,
    long time,
    long intervalStart,
    boolean isLate,
    State state,
    long runId,
    @Nullable String reason,
    long changeTime,
    long deadline) {
  /** Only a tick that is waiting can change. */
  public enum State {
    WAITING,
    STARTED,
    SKIPPED
  }

  public Tick started(long run, long now) {
    return new Tick(
        scheduleId, time, intervalStart, isLate, State.STARTED, run, null, now, deadline);
  }

  public Tick skipped(String why, long now) {
    return new Tick(scheduleId, time, intervalStart, isLate, State.SKIPPED, -1, why, now, deadline);
  }

  /** Skipped, with no deadline to keep. */
  public Tick abandoned(String why, long now) {
    return new Tick(scheduleId, time, intervalStart, true, State.SKIPPED, -1, why, now, -1);
  }

  public Tick waitingFor(String what) {
    return new Tick(
        scheduleId, time, intervalStart, isLate, State.WAITING, -1, what, changeTime, deadline);
  }
}
