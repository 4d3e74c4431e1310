package dev.headway.tasktracker.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;

/** Runs a short system command, and holds its result. */
public record SystemCommand(boolean succeeded, String output) {
  public static SystemCommand run(List<String> command, String input)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true);
    Platform.sanitiseEnvironment(builder.environment());
    Process process = builder.start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      // The command exited without reading its input. Its output says why.
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    return new SystemCommand(process.waitFor() == 0, output);
  }

  public static SystemCommand run(Object... command) throws IOException, InterruptedException {
    return run(Stream.of(command).map(Object::toString).toList(), "");
  }
}
