package dev.headway.internal.worker;

import java.util.List;

/**
 * A bundle or an alias from which a worker has job types, or a file from which it could get none.
 *
 * @param name the bundle's symbolic name, or else the file's
 * @param version empty for an alias, and for a file that was refused
 * @param note where it is, what it stands for, or why it was refused
 */
public record JobTypeSource(
    String name, String version, List<String> types, State state, String note) {
  /** What the worker does with it. */
  public enum State {
    /** New attempts get it. */
    ACTIVE,
    /** It has been replaced or removed, and attempts still run on it. */
    DRAINING,
    /** It is there for jobs that pin it, and to roll back to. */
    STANDBY,
    REFUSED
  }
}
