package dev.headway.runners.spark;

import dev.headway.runners.JobFailure;
import java.io.IOException;

/** What {@code spark-submit} prints about a driver that runs in a cluster. */
interface DriverReports {
  void read(String line) throws IOException;

  /** Whether the cluster has taken the driver on. */
  boolean isSubmitted();

  /** Judges by the lines so far. A driver that has not been seen to end has not succeeded. */
  void requireSuccess() throws JobFailure;
}
