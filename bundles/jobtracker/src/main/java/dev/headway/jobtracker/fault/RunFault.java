package dev.headway.jobtracker.fault;

import dev.headway.core.RefusedException;
import dev.headway.jobtracker.run.Run;

/**
 * Thrown when the processing of one run fails unexpectedly. The JobTracker's state may be partly
 * changed, so it is discarded and rebuilt without that run.
 */
public final class RunFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final long runId;

  private RunFault(long runId, Throwable cause) {
    super(cause.toString(), cause);
    this.runId = runId;
  }

  public long runId() {
    return runId;
  }

  /**
   * Runs work that must not be refused, because it has already changed something or no caller is
   * waiting for it. Any refusal other than an unavailable store becomes a fault of the run.
   */
  public static void guard(long runId, Runnable work) {
    try {
      guardRequest(runId, work);
    } catch (RefusedException refusal) {
      throw refusal.kind() == RefusedException.Kind.UNAVAILABLE
          ? refusal
          : new RunFault(runId, refusal);
    }
  }

  public static void guard(Run run, Runnable work) {
    guard(run.key().id(), work);
  }

  /**
   * Runs work on behalf of a caller. Refusals pass through unchanged, and so does an
   * OutOfMemoryError, which is not the run's fault.
   */
  public static void guardRequest(long runId, Runnable work) {
    try {
      work.run();
    } catch (RunFault | RefusedException | OutOfMemoryError e) {
      throw e;
    } catch (RuntimeException | Error e) {
      throw new RunFault(runId, e);
    }
  }
}
