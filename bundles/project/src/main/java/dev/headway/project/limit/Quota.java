package dev.headway.project.limit;

import static dev.headway.project.text.MessageText.count;

import dev.headway.core.project.Location;

/**
 * Counts something across the files of a project, and refuses the project when there is too much.
 */
public final class Quota {
  private static final int USES_PER_HEAP_CHECK = 64;

  private final long limit;
  private final String unit;
  private long used;
  private long uses;
  private boolean checksHeap;

  /** The unit is a plural noun for what is counted, and appears in the error message. */
  public Quota(long limit, String unit) {
    this.limit = limit;
    this.unit = unit;
  }

  /**
   * Makes the quota also check the free heap, for items that are held in memory as they are
   * counted. Do not use it for a project that has been accepted, whose runs must not be refused.
   */
  public Quota checkingHeap(boolean checks) {
    checksHeap = checks;
    return this;
  }

  public long used() {
    return used;
  }

  public void use(long amount, Location location) {
    if (checksHeap && ++uses % USES_PER_HEAP_CHECK == 0) {
      HeapGuard.requireFree(0, location);
    }
    used += amount;
    if (used > limit) {
      throw new LimitException(
          location,
          String.format(
              "The project has more than %s %s, which is the limit. Make it smaller, or"
                  + " split it into several projects.",
              count(limit), unit));
    }
  }
}
