package dev.headway.jobtracker.fault;

import dev.headway.core.RefusedException;
import dev.headway.jobtracker.run.Run;

/**
 * Work for one run has thrown. The tracker may be half changed, so it is discarded, and the next
 * one leaves that run out.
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

  /** For work that nobody may refuse, since something has changed already or nobody has asked. */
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

  /** Lets refusals through. Nor is a full heap the run's fault. */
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
