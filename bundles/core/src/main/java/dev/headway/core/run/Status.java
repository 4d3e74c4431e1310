package dev.headway.core.run;

/**
 * The status of a run, an embedded flow, a job or an attempt. The names are the same as Azkaban's.
 */
public enum Status {
  /** The node is waiting for the nodes that it depends on. */
  READY,
  /** The node will be skipped once the nodes that it depends on have ended. */
  DISABLED,
  /** The run has been stored, but none of its jobs has been given a slot yet. */
  PREPARING,
  /** The job is waiting for a slot, or for the delay before its retry to pass. */
  QUEUED,
  /** The work has started, and has not ended. */
  RUNNING,
  /** The run is paused, so no further job becomes ready to start. */
  PAUSED,
  /** The flow has failed, but some of its work has not ended yet. */
  FAILED_FINISHING,
  /** A kill has been requested, but the work is not yet known to have stopped. */
  KILLING,
  /** The work ended successfully. */
  SUCCEEDED,
  /** The job failed, but counts as successful because of {@code job.succeed.on.failure}. */
  FAILED_SUCCEEDED,
  /** The node did not run because it was disabled. */
  SKIPPED,
  /** The work ended with a failure. */
  FAILED,
  /** The work was stopped while it was queued or running. */
  KILLED,
  /** The work ended without ever having started. */
  CANCELLED;

  /** Returns whether the work has ended, successfully or not. */
  public boolean isFinal() {
    return isGood() || this == FAILED || this == KILLED || this == CANCELLED;
  }

  /** Returns whether this is a final status that counts as success. */
  public boolean isGood() {
    return this == SUCCEEDED || this == FAILED_SUCCEEDED || this == SKIPPED;
  }
}
