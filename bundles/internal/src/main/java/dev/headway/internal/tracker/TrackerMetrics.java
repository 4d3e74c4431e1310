package dev.headway.internal.tracker;

import java.time.Duration;

/**
 * Receives the JobTracker's timings. It is called on the JobTracker's thread, so it must not block.
 */
public interface TrackerMetrics {
  /** Records the time from when a job could start until it was given a slot. */
  default void queueWait(String queue, Duration time) {}

  /** Records the duration of one of the JobTracker's transactions. */
  default void commit(Duration time) {}

  /** Records the time from a heartbeat's arrival until everything that it reported was stored. */
  default void heartbeat(Duration time) {}
}
