package dev.headway.internal.run;

/** What a user can do to one job of a run. */
public enum JobControl {
  /** Stops the job, with no retry. The job counts as failed. */
  KILL,
  /**
   * Runs the job again, and everything that depends on it. The jobs that it depends on keep their
   * results and outputs.
   */
  RERUN,
  /** Marks the job as succeeded, with no outputs, and lets the run continue. */
  SUCCEED
}
