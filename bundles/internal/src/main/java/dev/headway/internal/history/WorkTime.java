package dev.headway.internal.history;

/**
 * The time in which at least one of a run's jobs was running. Jobs that only wait for a time, a
 * condition or a person do not count.
 *
 * @param millis the time in the periods of work that have ended
 * @param since when the present period of work began, or -1 if nothing is running
 */
public record WorkTime(long millis, long since) {

  /** Sums a run's attempts, which must be added in the order of their starts. */
  public static final class Sum {
    private long millis;
    private long start;
    private long end;

    /** The end is -1 for an attempt that is still running. */
    public void add(long attemptStart, long attemptEnd) {
      if (attemptStart > end) {
        millis += end - start;
        start = attemptStart;
      }
      end = attemptEnd < 0 ? Long.MAX_VALUE : Math.max(Math.max(end, attemptStart), attemptEnd);
    }

    public WorkTime result() {
      return end == Long.MAX_VALUE
          ? new WorkTime(millis, start)
          : new WorkTime(millis + end - start, -1);
    }
  }
}
