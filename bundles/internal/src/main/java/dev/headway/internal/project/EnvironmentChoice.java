package dev.headway.internal.project;

import java.util.Optional;

/**
 * What decides which environment of a project's {@code headway.yaml} a version gets.
 *
 * @param named the environment that the user has asked for, or {@link #NO_ENVIRONMENT}
 * @param ofServer the server's default
 * @param ofLatestVersion the environment of the version that is being replaced
 */
public record EnvironmentChoice(
    Optional<String> named, Optional<String> ofServer, Optional<String> ofLatestVersion) {

  /** The name that asks for the defaults alone. No environment may have it. */
  public static final String NO_ENVIRONMENT = "none";

  public static final EnvironmentChoice NONE = of(Optional.empty());

  /** Returns the choice of a local command, for which only the user's word counts. */
  public static EnvironmentChoice of(Optional<String> named) {
    return new EnvironmentChoice(named, Optional.empty(), Optional.empty());
  }
}
