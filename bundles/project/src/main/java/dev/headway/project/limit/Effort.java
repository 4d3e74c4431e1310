package dev.headway.project.limit;

/**
 * The number of steps that a check may take. Flows share jobs and jobs share keys, so on a
 * contrived project an exact check is quadratic. Counting steps instead of time gives every machine
 * the same findings.
 */
public final class Effort {
  private long remaining;

  public Effort(long steps) {
    remaining = steps;
  }

  public void spend(long steps) {
    remaining -= steps;
  }

  public boolean isSpent() {
    return remaining < 0;
  }
}
