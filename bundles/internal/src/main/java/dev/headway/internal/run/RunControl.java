package dev.headway.internal.run;

/** What a user can do to a whole run. */
public enum RunControl {
  /** Queued and running jobs go on, but nothing new gets its turn. */
  PAUSE,
  RESUME,
  /** Kills what is running, and cancels the rest. */
  CANCEL,
  /** Gives failed and killed jobs a new attempt, and those that never started a new turn. */
  RETRY
}
