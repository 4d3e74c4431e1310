package dev.headway.tasktracker.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What this machine offers for running jobs.
 *
 * @param inNewSession the words to put before a command to give it a session; none on macOS
 * @param withDefaultSignals the words that undo the signals ignored by a server that was started
 *     with {@code nohup} or {@code &}, which its jobs would otherwise inherit
 * @param asSubreaper the words that make a command the parent of the orphans among its descendants;
 *     none without Linux and Perl
 */
public record Platform(
    List<String> inNewSession, List<String> withDefaultSignals, List<String> asSubreaper) {
  /** The number of Linux's prctl, by the processor. */
  private static final Map<String, Integer> PRCTL =
      Map.of("amd64", 157, "aarch64", 167, "riscv64", 167);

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
    List<String> session =
        findProgram("setsid").map(setsid -> List.of(setsid, "--")).orElse(List.of());
    List<String> signals = List.of("env", "--default-signal");
    return new Platform(session, works(signals) ? signals : List.of(), subreaper());
  }

  private static List<String> subreaper() {
    Integer prctl = PRCTL.get(System.getProperty("os.arch"));
    return prctl == null
            || !System.getProperty("os.name").equals("Linux")
            || !new File("/usr/bin/perl").canExecute()
        ? List.of()
        : List.of(
            "env",
            "PERL_BADLANG=0",
            "/usr/bin/perl",
            "-e",
            "syscall " + prctl + ", 36, 1, 0, 0, 0; delete $ENV{PERL_BADLANG}; exec @ARGV");
  }

  /** A variable of the server's that jobs inherit; empty if it is missing or blank. */
  public static Optional<String> inheritedVariable(String name) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    makeFitForJobs(environment);
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  /** Looks a program up on the server's PATH. */
  public static Optional<String> findProgram(String name) {
    return findProgram(name, System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
  }

  public static Optional<String> findProgram(String name, String path) {
    return Pattern.compile(":")
        .splitAsStream(path)
        .map(folder -> new File(folder, name))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .map(File::getPath)
        .findFirst();
  }

  /** Something that differs after the machine has restarted. */
  public static String bootId() throws IOException {
    Path id = Path.of("/proc/sys/kernel/random/boot_id");
    return Files.exists(id)
        ? Files.readString(id).strip()
        : ProcessHandle.of(1)
            .flatMap(init -> init.info().startInstant())
            .map(Instant::toString)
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
