package dev.headway.internal.time;

/** A jump of Headway's time from one value to another, in epoch milliseconds. */
public record ClockStep(Kind kind, long from, long to) {
  /** The cause of a step. These constants are stored by name. */
  public enum Kind {
    /** The clock was set, and no time passed. */
    SET,
    /** The machine slept or no server ran. Time passed, but only the wall clock says how much. */
    PAUSE,
    /** A new store was first used, so there was no earlier time to check the clock against. */
    FIRST
  }

  public long size() {
    return to - from;
  }
}
