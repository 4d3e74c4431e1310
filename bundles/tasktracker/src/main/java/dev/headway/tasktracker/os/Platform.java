package dev.headway.tasktracker.os;

import dev.headway.core.Settings;
import dev.headway.internal.io.BootId;
import dev.headway.internal.io.Programs;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The operating-system facilities for starting jobs.
 *
 * @param inNewSession the prefix that starts a command in a new session. It is empty on macOS,
 *     which has no setsid
 */
public record Platform(List<String> inNewSession) {

  private static final Set<String> SERVER_SECRETS =
      Set.of(
          "HEADWAY_ADMIN_PASSWORD",
          "HEADWAY_WORKER_TOKEN",
          "HEADWAY_SECRET_KEY",
          "HEADWAY_TOKEN",
          "HEADWAY_DB_PASSWORD");

  /**
   * The launcher switches the JVM to a UTF-8 locale, and saves the original value of LC_ALL in this
   * variable.
   */
  private static final String ORIGINAL_LOCALE = "HEADWAY_ORIGINAL_LC_ALL";

  /** It is static because the environment that it concerns is the whole process's. */
  private static volatile boolean withholdsStorageCredentials;

  /**
   * Decides which further variables are the server's secrets. Call it before any process is
   * started.
   */
  public static void configure(Settings settings) {
    withholdsStorageCredentials = StorageCredentials.areInUse(settings);
  }

  public static Platform detect() {
    return new Platform(
        Programs.find("setsid").map(setsid -> List.of(setsid, "--")).orElse(List.of()));
  }

  /**
   * Returns the prefix that starts a supervisor where {@code confine.pl} cannot be used. It resets
   * the signals that a server started with {@code nohup} or {@code &} ignores, because jobs would
   * otherwise ignore them too.
   */
  public List<String> detachPrefix() {
    List<String> signals = List.of("env", "--default-signal");
    return works(signals)
        ? Stream.concat(inNewSession.stream(), signals.stream()).toList()
        : inNewSession;
  }

  /**
   * Returns an environment variable that jobs inherit from the server, or empty if it is missing or
   * blank.
   */
  public static Optional<String> inheritedVariable(String name) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    sanitiseEnvironment(environment);
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  /** Returns an id that changes at each reboot. */
  public static String bootId() {
    return BootId.id()
        .or(
            () ->
                ProcessHandle.of(1)
                    .flatMap(init -> init.info().startInstant())
                    .map(Instant::toString))
        .orElse("unknown");
  }

  /**
   * Converts the server's environment to the base environment for jobs: it removes the server's
   * secrets and restores the original locale.
   */
  public static void sanitiseEnvironment(Map<String, String> environment) {
    SERVER_SECRETS.forEach(environment::remove);
    if (withholdsStorageCredentials) {
      environment.keySet().removeIf(StorageCredentials.VARIABLES.asMatchPredicate());
    }
    String locale = environment.remove(ORIGINAL_LOCALE);
    if (locale != null && locale.isEmpty()) {
      environment.remove("LC_ALL");
    } else if (locale != null) {
      environment.put("LC_ALL", locale);
    }
  }

  private static boolean works(List<String> prefix) {
    List<String> command = new ArrayList<>(prefix);
    command.add("true");
    try {
      return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** Starts a process that needs no working directory, and whose output nobody reads. */
  public static Process startInBackground(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(new File("/"))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    sanitiseEnvironment(builder.environment());
    return builder.start();
  }
}
