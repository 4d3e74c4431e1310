package dev.headway.internal.time;

/** A machine's clocks, in milliseconds. */
public interface TimeSource {
  /** The wall clock, which can be set. */
  long wall();

  /** The monotonic clock, which cannot be set, and stops while the machine sleeps. */
  long monotonic();

  /**
   * The uptime, which cannot be set, and continues while the machine sleeps. It may be slow to
   * read.
   */
  long uptime();
}
