package dev.headway.internal.tracker;

import java.util.Map;
import java.util.UUID;

/**
 * What a local run takes over from an earlier one, whose store no longer exists. The run keeps the
 * earlier identity, so that its jobs see the same paths and the same generated properties.
 *
 * @param startTime when the earlier run started, in epoch milliseconds, or -1 for a new run
 * @param skipped the nodes that do not run, by nested id, each with the outputs that its children
 *     get
 */
public record Resumption(
    long submitTime, String uuid, long startTime, Map<String, Map<String, String>> skipped) {

  /** Returns the identity of a run that takes over nothing. */
  public static Resumption ofNewRun(long now) {
    return new Resumption(now, UUID.randomUUID().toString(), -1, Map.of());
  }
}
