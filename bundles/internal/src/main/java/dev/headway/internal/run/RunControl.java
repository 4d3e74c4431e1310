package dev.headway.internal.run;

/** What a user can do to a whole run. */
public enum RunControl {
  /** Queued and running jobs continue, but no further job is queued. */
  PAUSE,
  RESUME,
  /** Kills what is running, and cancels the rest. */
  CANCEL,
  /** Gives failed and killed jobs a new attempt, and lets the jobs that never started run. */
  RETRY
}
