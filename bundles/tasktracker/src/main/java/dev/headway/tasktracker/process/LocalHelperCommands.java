package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Durations;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.log.FailureCause;
import dev.headway.tasktracker.os.Platform;
import dev.headway.tasktracker.os.ShellCommands;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs an attempt's helper commands, such as a YARN kill, as child processes of the worker. */
final class LocalHelperCommands implements HelperCommands {
  private static final int MAX_OUTPUT_BYTES = 1 << 20;

  private final AttemptFiles files;

  /**
   * Supplies the command that starts a shell with the job's account and confinement. The shell
   * reads from standard input.
   */
  private final Supplier<List<String>> shell;

  private final ProcessKiller killer;
  private final Duration limit;
  private final long deadline;

  LocalHelperCommands(
      AttemptFiles files, Supplier<List<String>> shell, ProcessKiller killer, Duration limit) {
    this.files = files;
    this.shell = shell;
    this.killer = killer;
    this.limit = limit;
    this.deadline = System.nanoTime() + limit.toNanos();
  }

  @Override
  public Result run(List<String> arguments, Map<String, String> environment)
      throws InterruptedException {
    try {
      files.createScratch();
      files.shareScratch();
      return await(
          shell.get(),
          Map.of(),
          ShellCommands.singleCommand(arguments, files.scratch(), environment));
    } catch (IOException | InvalidJobException e) {
      return failed(e);
    }
  }

  @Override
  public Result runAsWorker(Command command) throws InterruptedException {
    try {
      return await(command.arguments(), command.environment(), "");
    } catch (IOException e) {
      return failed(e);
    }
  }

  @Override
  public Path folder() throws IOException {
    return Files.createDirectories(files.provided());
  }

  private static Result failed(Exception cause) {
    return new Result(
        "",
        Optional.of(String.valueOf(cause.getMessage()).replaceFirst(" \\(in directory .*\\)", "")));
  }

  private Result await(List<String> command, Map<String, String> environment, String input)
      throws IOException, InterruptedException {
    Result late =
        new Result("", Optional.of("there was no answer within " + Durations.format(limit)));
    if (System.nanoTime() - deadline >= 0) {
      return late;
    }
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(new File("/"))
            .redirectErrorStream(true)
            .redirectOutput(files.helperOutput().toFile());
    Platform.sanitiseEnvironment(builder.environment());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      return process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
          ? result(process.exitValue(), files.helperOutput())
          : late;
    } finally {
      killer.destroy(process);
    }
  }

  private static Result result(int exitCode, Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String output = new String(in.readNBytes(MAX_OUTPUT_BYTES), UTF_8);
      FailureCause cause = new FailureCause();
      output.lines().forEach(cause::read);
      String words =
          cause
              .summary()
              .or(
                  () ->
                      output
                          .lines()
                          .filter(line -> !line.isBlank())
                          .reduce((earlier, later) -> later))
              .orElse("exit code " + exitCode);
      return new Result(
          output,
          exitCode == 0 ? Optional.empty() : Optional.of(words.strip().replaceFirst("\\.$", "")));
    }
  }
}
