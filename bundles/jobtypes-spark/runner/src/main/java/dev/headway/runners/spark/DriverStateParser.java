package dev.headway.runners.spark;

import dev.headway.runners.JobFailure;
import java.io.IOException;

/** Parses what {@code spark-submit} prints about a driver that runs in a cluster. */
interface DriverStateParser {
  void read(String line) throws IOException;

  /** Returns whether the cluster has accepted the driver. */
  boolean isSubmitted();

  /** Throws unless the lines read so far show that the driver ended successfully. */
  void requireSuccess() throws JobFailure;
}
