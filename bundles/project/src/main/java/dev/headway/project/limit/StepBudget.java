package dev.headway.project.limit;

/**
 * The number of steps that a check may take. Flows share jobs and jobs share keys, so on a
 * contrived project an exact check is quadratic. Counting steps instead of time gives every machine
 * the same findings.
 */
public final class StepBudget {
  private long remaining;

  public StepBudget(long steps) {
    remaining = steps;
  }

  public void spend(long steps) {
    remaining -= steps;
  }

  public boolean isExhausted() {
    return remaining < 0;
  }
}
