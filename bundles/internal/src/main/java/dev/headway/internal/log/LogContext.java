package dev.headway.internal.log;

import dev.headway.internal.worker.AttemptId;
import org.slf4j.MDC;

/** Adds the ids of a run and an attempt to all that this thread writes to the process's own log. */
public final class LogContext {
  public static final String RUN = "run";
  public static final String ATTEMPT = "attempt";

  private LogContext() {}

  public static void forRun(long runId, Runnable work) {
    with(RUN, Long.toString(runId), work);
  }

  /**
   * Runs the work with the ids of the run and the attempt. The attempt's id is the same as in the
   * names of its files on the worker.
   */
  public static void forAttempt(AttemptId attempt, Runnable work) {
    forRun(attempt.run().id(), () -> with(ATTEMPT, attempt.toString(), work));
  }

  private static void with(String key, String value, Runnable work) {
    MDC.put(key, value);
    try {
      work.run();
    } finally {
      MDC.remove(key);
    }
  }
}
