package dev.headway.tasktracker.os;

import dev.headway.internal.io.BootId;
import dev.headway.internal.io.Programs;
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
 * What this machine offers for running jobs.
 *
 * @param inNewSession the words to put before a command to give it a session; none on macOS
 */
public record Platform(List<String> inNewSession) {

  private static final Set<String> SERVER_SECRETS =
      Set.of(
          "HEADWAY_ADMIN_PASSWORD",
          "HEADWAY_WORKER_TOKEN",
          "HEADWAY_SECRET_KEY",
          "HEADWAY_TOKEN",
          "HEADWAY_DB_PASSWORD");

  /** The launcher puts the JVM in a UTF-8 locale, and leaves here what LC_ALL was before. */
  private static final String ORIGINAL_LOCALE = "HEADWAY_ORIGINAL_LC_ALL";

  public static Platform detect() {
    return new Platform(
        Programs.find("setsid").map(setsid -> List.of(setsid, "--")).orElse(List.of()));
  }

  /**
   * The words that start a supervisor where {@code confine.pl} cannot. They undo the signals
   * ignored by a server that was started with {@code nohup} or {@code &}, which its jobs would
   * otherwise inherit.
   */
  public List<String> detached() {
    List<String> signals = List.of("env", "--default-signal");
    return works(signals)
        ? Stream.concat(inNewSession.stream(), signals.stream()).toList()
        : inNewSession;
  }

  /** A variable of the server's that jobs inherit; empty if it is missing or blank. */
  public static Optional<String> inheritedVariable(String name) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    makeFitForJobs(environment);
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  /** Something that differs after the machine has restarted. */
  public static String bootId() {
    return BootId.id()
        .or(
            () ->
                ProcessHandle.of(1)
                    .flatMap(init -> init.info().startInstant())
                    .map(Instant::toString))
        .orElse("unknown");
  }

  /** Turns the server's environment into the one that jobs start from. */
  public static void makeFitForJobs(Map<String, String> environment) {
    SERVER_SECRETS.forEach(environment::remove);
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
}
