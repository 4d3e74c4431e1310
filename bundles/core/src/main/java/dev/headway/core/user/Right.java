package dev.headway.core.user;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/**
 * A permission that a user has, either on one project or on all projects. The names are the same as
 * Azkaban's.
 */
public enum Right {
  /** Allows viewing a project, its runs and their logs, and downloading the project. */
  READ,
  /**
   * Allows uploading a project, changing its description, overriding its jobs' properties and
   * setting its secrets.
   */
  WRITE,
  /** Allows starting and controlling runs. */
  EXECUTE,
  /** Allows creating and changing schedules. */
  SCHEDULE,
  /** Implies every other right. It is the only right that implies another. */
  ADMIN,
  /** Accepted in a users file, but has no effect. */
  METRICS,
  /** Allows creating projects. It is needed only if {@code lockdown.create.projects} is on. */
  CREATEPROJECTS,
  /** Allows uploading projects. It is needed only if {@code lockdown.upload.projects} is on. */
  UPLOADPROJECTS;

  /** The rights that can be granted on a single project. The others can only be held globally. */
  public static final Set<Right> OF_PROJECTS = Set.of(READ, WRITE, EXECUTE, SCHEDULE, ADMIN);

  /** Returns the right with the given name, ignoring case and surrounding whitespace. */
  public static Optional<Right> named(String text) {
    return Arrays.stream(values())
        .filter(right -> right.name().equalsIgnoreCase(text.strip()))
        .findFirst();
  }

  /** Returns whether the set contains this right, or contains {@link #ADMIN}, which implies it. */
  public boolean isIn(Set<Right> rights) {
    return rights.contains(this) || rights.contains(ADMIN);
  }
}
