package dev.headway.jobtracker.simulation;

import java.util.Arrays;

/**
 * Checks a simulation's invariants. It is cheaper than an assertion library, which matters because
 * it is called millions of times.
 */
final class Invariants {
  private Invariants() {}

  static void require(boolean holds, String rule, Object... evidence) {
    if (!holds) {
      throw new AssertionError("Broken rule: " + rule + ". " + Arrays.toString(evidence));
    }
  }
}
