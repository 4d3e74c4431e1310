package dev.headway.project.limit;

import static dev.headway.project.finding.Wording.count;

import dev.headway.core.project.Location;

/**
 * Keeps a project that is within its limits from filling the heap that a server's other work needs.
 */
public final class Heap {
  /** Below this share of the heap, garbage included, it is not worth a collection to know more. */
  private static final double SUSPICIOUS = 0.85;

  private static final double FULL = 0.75;

  private Heap() {}

  /** Refuses the project unless that many more bytes would still leave room. */
  public static void requireRoom(long bytes, Location location) {
    if (shareWith(bytes) > SUSPICIOUS) {
      System.gc();
      if (shareWith(bytes) > FULL) {
        throw new LimitException(
            location,
            "Reading the project needs more memory than is free in Headway's heap of %s MB. Start Headway with a larger one, as in HEADWAY_JAVA_OPTIONS=-Xmx4g, or split the project."
                .formatted(count(Runtime.getRuntime().maxMemory() >> 20)));
      }
    }
  }

  private static double shareWith(long bytes) {
    Runtime runtime = Runtime.getRuntime();
    return (double) (runtime.totalMemory() - runtime.freeMemory() + bytes) / runtime.maxMemory();
  }
}
