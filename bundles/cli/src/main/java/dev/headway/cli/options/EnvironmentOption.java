package dev.headway.cli.options;

import dev.headway.core.RefusedException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that chooses an environment of the project's {@code headway.yaml}. */
public final class EnvironmentOption {

  @Option(
      names = "--env",
      paramLabel = "NAME",
      description =
          "An environment of the project's headway.yaml, or 'none' for its defaults alone.")
  @Nullable String name;

  public Optional<String> name() {
    // An unset shell variable must not pass for the choice of no environment.
    if (name != null && name.isBlank()) {
      throw RefusedException.invalid("--env is empty. Name an environment, or write --env none.");
    }
    return Optional.ofNullable(name).map(String::strip);
  }
}
