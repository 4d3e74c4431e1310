package dev.headway.tasktracker.launch;

import java.io.IOException;

/** What an attempt has printed so far. A stretch that was dropped for its size reads as zeros. */
public interface AttemptOutput {
  /** 0 before it has started. */
  long size();

  byte[] read(long start, int length) throws IOException;
}
