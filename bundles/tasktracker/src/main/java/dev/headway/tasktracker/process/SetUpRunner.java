package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.jobtype.Command;
import dev.headway.internal.log.LogLine;
import dev.headway.tasktracker.launch.AttemptConstraints;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.StopRequest;
import dev.headway.tasktracker.launch.Termination;
import dev.headway.tasktracker.log.OutputLines;
import dev.headway.tasktracker.os.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Runs the worker's own commands before an attempt, such as the installer of an engine. They write
 * files that all jobs share, so they run as children of the worker, outside the job's confinement.
 * After a restart of the worker they are run again.
 */
record SetUpRunner(
    AttemptFiles files,
    AttemptConstraints constraints,
    AttemptHandle.Listener listener,
    ProcessKiller reaper) {
  private static final long TICK_MILLIS = 100;

  /** Runs the commands. Returns empty if all succeeded, and otherwise how the attempt has ended. */
  Optional<Termination> run(List<Command> commands) throws IOException, InterruptedException {
    if (commands.isEmpty()) {
      return Optional.empty();
    }
    if (!Files.exists(files.output())) {
      AttemptFiles.createShared(files.output());
    }
    try (FileChannel file = AttemptFiles.openShared(files.output())) {
      OutputStream log = Channels.newOutputStream(file.position(file.size()));
      for (Command command : commands) {
        log.write(
            OutputLines.headwayLine(LogLine.Level.DEBUG, "Command: " + command.display())
                .getBytes(UTF_8));
        Optional<Termination> failure = run(command, log);
        if (failure.isPresent()) {
          return failure;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Termination> run(Command command, OutputStream log)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command.arguments()).directory(new File("/")).redirectErrorStream(true);
    Platform.sanitiseEnvironment(builder.environment());
    builder.environment().putAll(command.environment());
    Process process = builder.start();
    try (InputStream output = process.getInputStream()) {
      while (!process.waitFor(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
        log.write(output.readNBytes(output.available()));
        listener.onTick().run();
        Optional<StopRequest> stop =
            Optional.ofNullable(listener.killRequest().getNow(null)).or(constraints::stopIfOverdue);
        if (stop.isPresent()) {
          return Optional.of(
              new Termination.Stopped(
                  stop.get(),
                  reaper.kill(() -> process.isAlive() ? Set.of(process.pid()) : Set.of())));
        }
      }
      output.transferTo(log);
      return process.exitValue() == 0
          ? Optional.empty()
          : Optional.of(new Termination.Exited(process.exitValue(), Optional.empty(), true));
    } finally {
      reaper.destroy(process);
    }
  }
}
