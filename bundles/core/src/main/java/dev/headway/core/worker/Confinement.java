package dev.headway.core.worker;

import org.jspecify.annotations.Nullable;

/**
 * How a worker isolates its jobs from the server and from other projects.
 *
 * @param kind the mechanism in use, or why there is none
 * @param note a description of the mechanism's limits on this machine, or of why none is available,
 *     or null
 */
public record Confinement(Kind kind, @Nullable String note) {
  /** The confinement of a worker on which it is turned off. */
  public static final Confinement OFF = new Confinement(Kind.OFF, null);

  /** The isolation mechanism, or the reason why there is none. */
  public enum Kind {
    /** Jobs run in Linux namespaces, in which mounts hide and protect files. */
    NAMESPACES,
    /** Jobs run under a ruleset of Linux's Landlock security module. */
    LANDLOCK,
    /** Jobs run as other operating-system accounts, because {@code execute.as.user} is on. */
    ACCOUNTS,
    /** Each attempt runs as a Pod of Kubernetes. */
    PODS,
    /** An admin has turned confinement off. */
    OFF,
    /**
     * The machine supports no mechanism. The worker runs only trusted projects, and runs that
     * admins both uploaded and started.
     */
    UNAVAILABLE
  }
}
