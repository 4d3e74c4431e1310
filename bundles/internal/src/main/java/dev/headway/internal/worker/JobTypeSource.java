package dev.headway.internal.worker;

import java.util.List;

/**
 * A bundle or an alias from which a worker gets job types, or a file that the worker refused.
 *
 * @param name the bundle's symbolic name, or else the file's name
 * @param version empty for an alias, and for a file that was refused
 * @param note where the bundle is, what the alias refers to, or why the file was refused
 */
public record JobTypeSource(
    String name, String version, List<String> types, State state, String note) {
  /** The note of a bundle that is part of the release. */
  public static final String BUILT_IN = "Built in.";

  /** How the worker uses the source. */
  public enum State {
    /** New attempts use this source. */
    ACTIVE,
    /** It has been replaced or removed, and attempts still run on it. */
    DRAINING,
    /** It is kept for jobs that pin its version, and for a rollback. */
    STANDBY,
    REFUSED
  }
}
