package dev.headway.runners.warm;

import java.io.IOException;
import java.nio.file.Path;

/** What a {@link WarmJvm} runs its jobs with. It gets one job at a time. */
public interface WarmEngine {
  /** Returns false if something that the engine relies on has changed since its last job. */
  default boolean isCurrent() throws IOException {
    return true;
  }

  /**
   * Runs the job that a request file describes, prints any failure, and returns whether it
   * succeeded.
   */
  boolean run(Path request);

  /**
   * Removes what a job that succeeded has left in the engine. Returns false if that is not
   * possible, and the JVM then exits.
   */
  boolean reset() throws Exception;

  /** Closes what must not be left to the end of the process. It is called only between jobs. */
  default void close() {}
}
