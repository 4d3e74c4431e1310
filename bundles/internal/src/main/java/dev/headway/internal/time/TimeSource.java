package dev.headway.internal.time;

/** A machine's clocks, in milliseconds. */
public interface TimeSource {
  /** The one that can be set. */
  long wall();

  /** Cannot be set, and stands still while the machine sleeps. */
  long monotonic();

  /** Cannot be set, and goes on while the machine sleeps. It may be slow to read. */
  long uptime();
}
