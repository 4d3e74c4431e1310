package dev.headway.core.worker;

import org.jspecify.annotations.Nullable;

/**
 * What keeps a worker's jobs from the server and from other projects.
 *
 * @param note what it does not do on this machine, or why there is none
 */
public record Confinement(Kind kind, @Nullable String note) {
  public static final Confinement OFF = new Confinement(Kind.OFF, null);

  /** The mechanism, or the reason for having none. */
  public enum Kind {
    NAMESPACES,
    LANDLOCK,
    /** Jobs run as other accounts, by {@code execute.as.user}. */
    ACCOUNTS,
    /** An admin has turned it off. */
    OFF,
    /** The machine offers none, so the worker runs only what admins answer for. */
    UNAVAILABLE
  }
}
