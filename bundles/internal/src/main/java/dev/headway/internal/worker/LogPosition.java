package dev.headway.internal.worker;

/**
 * A point between two lines of an attempt's log.
 *
 * @param source how many bytes of the job's raw output lie before it
 * @param length how many bytes of the log lie before it
 */
public record LogPosition(long source, long length) {
  public static final LogPosition START = new LogPosition(0, 0);

  private static final long COMPLETE = Long.MAX_VALUE;

  /**
   * Returns this position marked as the end of a log that has its closing lines. A worker that
   * continues from it adds nothing, so those lines are not repeated after a restart.
   */
  public LogPosition complete() {
    return new LogPosition(COMPLETE, length);
  }

  public boolean isComplete() {
    return source == COMPLETE;
  }

  public boolean isAfter(LogPosition other) {
    return length > other.length || (length == other.length && source > other.source);
  }
}
