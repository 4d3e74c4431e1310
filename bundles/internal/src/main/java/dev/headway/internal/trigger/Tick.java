package dev.headway.internal.trigger;

import org.jspecify.annotations.Nullable;

/**
 * One due time of a schedule, and its outcome.
 *
 * @param isLate whether it had been missed
 * @param reason what it waits for, or why it started no run
 * @param changeTime when it entered its current state
 * @param deadline when to check whether its run has succeeded; -1 if no check is needed or the
 *     check is done. A deadline equal to the tick's own time raises an alert that the tick was
 *     missed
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
  /** The state of a tick. Only a waiting tick can change its state. */
  public enum State {
    WAITING,
    STARTED,
    SKIPPED
  }

  public Tick started(long run, long now) {
    return new Tick(
        scheduleId,
        time,
        intervalStart,
        isLate,
        State.STARTED,
        run,
        null,
        changedAt(now),
        deadline);
  }

  public Tick skipped(String newReason, long now) {
    return new Tick(
        scheduleId,
        time,
        intervalStart,
        isLate,
        State.SKIPPED,
        -1,
        newReason,
        changedAt(now),
        deadline);
  }

  /** Returns this tick as missed and skipped, with no deadline. */
  public Tick abandoned(String newReason, long now) {
    return new Tick(
        scheduleId, time, intervalStart, true, State.SKIPPED, -1, newReason, changedAt(now), -1);
  }

  public Tick waitingFor(String newReason) {
    return new Tick(
        scheduleId,
        time,
        intervalStart,
        isLate,
        State.WAITING,
        -1,
        newReason,
        changeTime,
        deadline);
  }

  /**
   * A tick in the future was taken before the clock was set back. It keeps that clock's time, by
   * which the correction recognises it.
   */
  private long changedAt(long now) {
    return time > now ? Math.max(changeTime, now) : now;
  }
}
