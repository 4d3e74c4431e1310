package dev.headway.cli.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.runtime.OsgiFramework;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * What a command is given by the process that it runs in.
 *
 * @param variables the environment
 * @param terminal present if there is one to ask the user on
 * @param osgi present for the commands that run Headway's components themselves
 */
public record CliContext(
    Map<String, String> variables,
    InputStream in,
    Optional<Console> terminal,
    Optional<OsgiFramework> osgi) {

  @SuppressWarnings("SystemConsoleNull") // On Java 17 and 25, null is how a pipe shows.
  public static CliContext ofProcess(Optional<OsgiFramework> osgi) {
    return new CliContext(System.getenv(), System.in, Optional.ofNullable(System.console()), osgi);
  }

  /** Empty if it is missing or blank. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  public OsgiFramework framework() {
    return osgi.orElseThrow(
        () -> new IllegalStateException("bin/headway must start Felix for this command"));
  }

  /** From the framework, or else from the class path. */
  public <T> T service(Class<T> type) {
    return osgi.map(framework -> framework.service(type))
        .orElseGet(() -> ServiceLoader.load(type).findFirst().orElseThrow());
  }

  /**
   * From the terminal without an echo, or else all of standard input but its last line end. Never
   * from an argument, which other users can see.
   */
  public String readSecret(String prompt) throws IOException {
    return terminal.isPresent()
        ? new String(requireNonNullElse(terminal.get().readPassword("%s: ", prompt), new char[0]))
        : new String(in.readAllBytes(), UTF_8).replaceFirst("\\r?\\n\\z", "");
  }

  /** False where there is no terminal to ask on. */
  public boolean confirms(String question) {
    return terminal
        .map(console -> console.readLine("%s [y/N] ", question))
        .filter(answer -> answer.strip().matches("(?i)y|yes"))
        .isPresent();
  }
}
