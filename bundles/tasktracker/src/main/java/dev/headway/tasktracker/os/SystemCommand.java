package dev.headway.tasktracker.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a short system command, and holds its result. */
public record SystemCommand(boolean succeeded, String output) {
  public static SystemCommand run(List<String> command, String input)
      throws IOException, InterruptedException {
    return finish(start(command), input);
  }

  private static SystemCommand finish(Process process, String input)
      throws IOException, InterruptedException {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      // The command exited without reading its input. Its output says why.
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    return new SystemCommand(process.waitFor() == 0, output);
  }

  /** Kills the command, and reports a failure, if it has not ended within the limit. */
  public static SystemCommand run(List<String> command, Duration limit)
      throws IOException, InterruptedException {
    Process process = start(command);
    var unused =
        process
            .onExit()
            .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
            .whenComplete((ended, late) -> process.toHandle().destroyForcibly());
    return finish(process, "");
  }

  private static Process start(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true);
    Platform.sanitiseEnvironment(builder.environment());
    return builder.start();
  }

  public static SystemCommand run(Object... command) throws IOException, InterruptedException {
    return run(Stream.of(command).map(Object::toString).toList(), "");
  }
}
