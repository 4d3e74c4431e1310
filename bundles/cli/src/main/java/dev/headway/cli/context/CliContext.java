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
 * The resources that the process provides to a command.
 *
 * @param variables the environment variables
 * @param terminal present if there is a terminal on which to prompt the user
 * @param osgi present for the commands that run Headway's components themselves
 */
public record CliContext(
    Map<String, String> variables,
    InputStream in,
    Optional<Console> terminal,
    Optional<OsgiFramework> osgi) {

  @SuppressWarnings("SystemConsoleNull") // On Java 17 and 25, the console is null for a pipe.
  public static CliContext ofProcess(Optional<OsgiFramework> osgi) {
    return new CliContext(System.getenv(), System.in, Optional.ofNullable(System.console()), osgi);
  }

  /** Returns an environment variable. Empty if it is unset or blank. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  public OsgiFramework framework() {
    return osgi.orElseThrow(
        () -> new IllegalStateException("bin/headway must start Felix for this command"));
  }

  /** Returns a service from the OSGi framework, or from the class path if there is no framework. */
  public <T> T service(Class<T> type) {
    return osgi.map(framework -> framework.service(type))
        .orElseGet(() -> ServiceLoader.load(type).findFirst().orElseThrow());
  }

  /**
   * Reads a secret from the terminal without echo, or else reads all of standard input without its
   * final line end. A secret is never taken from an argument, which other users can see.
   */
  public String readSecret(String prompt) throws IOException {
    return terminal.isPresent()
        ? new String(requireNonNullElse(terminal.get().readPassword("%s: ", prompt), new char[0]))
        : new String(in.readAllBytes(), UTF_8).replaceFirst("\\r?\\n\\z", "");
  }

  /** Asks a yes-or-no question. Returns false if there is no terminal. */
  public boolean confirms(String question) {
    return terminal
        .map(console -> console.readLine("%s [y/N] ", question))
        .filter(answer -> answer.strip().matches("(?i)y|yes"))
        .isPresent();
  }
}
