package dev.headway.internal.tracker;

import java.time.Duration;

/** Receives the JobTracker's timings. It is called on that thread, so it must not block. */
public interface TrackerMetrics {
  /** From the moment that a job could start until it was given a slot. */
  default void queueWait(String queue, Duration time) {}

  /** One transaction of the JobTracker's. */
  default void commit(Duration time) {}

  /** From a heartbeat's arrival until all that it reported was stored. */
  default void heartbeat(Duration time) {}
}
