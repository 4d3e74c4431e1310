package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.tasktracker.files.BundledScripts;
import dev.headway.tasktracker.launch.ProcessMarkers;
import dev.headway.tasktracker.os.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A shell that kills the jobs and deletes the state folder if this process dies without doing so.
 * It is used when the worker's state is temporary, because no later worker would adopt the jobs.
 */
final class Watchdog implements AutoCloseable {
  private final Process process;
  private final Set<Long> runs = new HashSet<>();
  private final Set<String> cleanUps = new HashSet<>();

  Watchdog(Path state, Platform platform, ProcessMarkers markers, Duration grace)
      throws IOException {
    List<String> command = new ArrayList<>(platform.inNewSession());
    Stream.of(
            "/bin/sh",
            BundledScripts.install(Watchdog.class, state.resolve("watchdog.sh")),
            state,
            markers.variablePrefix(),
            grace.toSeconds())
        .map(Object::toString)
        .forEach(command::add);
    process = Platform.startInBackground(command);
  }

  /** Registers a run's marker number. Call it before any of the run's jobs starts. */
  synchronized void watch(long run) {
    if (runs.add(run)) {
      writeLine(Long.toString(run));
    }
  }

  /** Registers a shell command of one line, which runs after the jobs have been killed. */
  synchronized void addCleanUp(String command) {
    if (cleanUps.add(command)) {
      writeLine("finally " + command);
    }
  }

  private void writeLine(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      // The watchdog has been killed. It is not needed if this process ends normally.
    }
  }

  @Override
  public synchronized void close() {
    writeLine("done");
  }
}
