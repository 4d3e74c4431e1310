package dev.headway.internal.run;

/** What a user can do to one job of a run. */
public enum JobControl {
  /** Stops it, with no retry. That counts as its failure. */
  KILL,
  /** Runs it again, and all that depends on it. What it depends on stands, with its outputs. */
  RERUN,
  /** Takes it as having succeeded, with no outputs, and lets the run go on. */
  SUCCEED
}
