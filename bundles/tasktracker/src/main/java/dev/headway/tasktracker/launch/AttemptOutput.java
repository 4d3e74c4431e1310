package dev.headway.tasktracker.launch;

import java.io.IOException;

/**
 * The raw output that an attempt has printed so far. A range that was dropped because of the size
 * limit reads as zero bytes.
 */
public interface AttemptOutput {
  /** Returns the size in bytes, which is 0 before the attempt has started. */
  long size();

  byte[] read(long start, int length) throws IOException;
}
