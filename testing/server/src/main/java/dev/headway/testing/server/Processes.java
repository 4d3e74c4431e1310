package dev.headway.testing.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the tests ask of the operating system. */
public final class Processes {
  private Processes() {}

  /** A zombie counts as ended, because not every machine's first process reaps orphans. */
  public static boolean isAlive(String pid) {
    return state(onHost(pid)).filter(state -> !state.equals("Z")).isPresent();
  }

  /**
   * Translates a pid from a project's namespace, which is what a confined job knows, to the pid on
   * the host.
   */
  public static String onHost(String pid) {
    return ProcessHandle.allProcesses()
        .map(process -> String.valueOf(process.pid()))
        .filter(
            outer ->
                read(outer, "status")
                    .lines()
                    .anyMatch(line -> line.matches("NSpid:\t\\d+.*\t" + pid)))
        .findFirst()
        .orElse(pid);
  }

  private static String read(String pid, String file) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc", pid, file)), UTF_8);
    } catch (IOException gone) {
      return "";
    }
  }

  public static List<Long> zombiesUnder(long pid) {
    return ProcessHandle.of(pid)
        .orElseThrow()
        .descendants()
        .map(ProcessHandle::pid)
        .filter(child -> state(child.toString()).equals(Optional.of("Z")))
        .toList();
  }

  public static void signal(String name, long pid) throws Exception {
    assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor())
        .isZero();
    if (name.equals("STOP")) {
      // The signal wakes only one thread, and the others keep running until that thread has been
      // scheduled.
      Await.await().until(() -> isFrozen(pid));
    }
  }

  /** Whether none of its threads can run any more. */
  private static boolean isFrozen(long pid) {
    String[] threads = Path.of("/proc/" + pid + "/task").toFile().list();
    return threads == null
        || Arrays.stream(threads)
            .flatMap(thread -> state(pid + "/task/" + thread).stream())
            .allMatch(Set.of("T", "Z")::contains);
  }

  private static Optional<String> state(String pid) {
    try {
      String stat = Files.readString(Path.of("/proc", pid, "stat"));
      int state = stat.lastIndexOf(')') + 2;
      return Optional.of(stat.substring(state, state + 1));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Kills the process only if it belongs to a job, because the pid may have been reused. */
  public static void kill(String pid) {
    String outer = onHost(pid);
    if (!outer.equals(pid)
        || read(outer, "limits")
            .lines()
            .anyMatch(line -> line.matches("Max file locks +\\d{19} .*"))) {
      ProcessHandle.of(Long.parseLong(outer)).ifPresent(ProcessHandle::destroyForcibly);
    }
  }
}
