package dev.headway.internal.time;

/**
 * A moment at which Headway's time went from one value straight to another, in epoch milliseconds.
 */
public record ClockStep(Kind kind, long from, long to) {
  /** They are stored by name. */
  public enum Kind {
    /** The clock was set, and no time passed. */
    SET,
    /** The machine slept or no server ran. Time passed, but how much rests on the clock alone. */
    PAUSE,
    /** A new store was first used, with nothing to check the clock against. */
    FIRST
  }

  public long size() {
    return to - from;
  }
}
