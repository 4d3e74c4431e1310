package dev.headway.tasktracker.process;

import static dev.headway.tasktracker.os.ShellWords.quoted;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.log.LogLine;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.os.Platform;
import dev.headway.tasktracker.os.ShellCommands;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Builds the shell script that a supervisor runs for an attempt. Every value in it is quoted, so
 * the shell never interprets text that came from a job.
 */
public final class AttemptScript {
  private final StringBuilder text = new StringBuilder(1024);
  private final Platform platform;

  /**
   * The shell command that sets the marker number. The option for the limit on file locks is -w in
   * dash, and -x in other shells.
   */
  private final String setMarkerCommand;

  /**
   * Starts a script.
   *
   * @param header one line that the shell ignores, and that {@link #header} reads back
   * @param number the marker number that each command's processes get
   */
  AttemptScript(Platform platform, String header, long number) {
    this.platform = platform;
    this.setMarkerCommand =
        "{ ulimit -S -w " + number + " || ulimit -S -x " + number + "; } 2>/dev/null; ";
    text.append("# ").append(header).append("\nheadway_number=").append(number).append('\n');
  }

  static Optional<String> header(AttemptFiles files) throws IOException {
    // Check for the file first. It is missing at nearly every launch, and an exception is slower
    // than this check.
    if (!files.script().toFile().exists()) {
      return Optional.empty();
    }
    try (BufferedReader script = Files.newBufferedReader(files.script())) {
      return Optional.ofNullable(script.readLine())
          .filter(line -> line.startsWith("# "))
          .map(line -> line.substring(2));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** Adds one of Headway's own lines to the log, at this point between the commands. */
  void addLogLine(LogLine note) {
    note.text()
        .replace('\0', ' ')
        .lines()
        .forEach(
            line -> {
              text.append("headway_note ").append(quoted(note.level() + " " + line)).append('\n');
            });
  }

  /** Adds a command. If it fails, the script ends with its exit code. */
  void addCommand(List<String> arguments, Path directory, Map<String, String> environment)
      throws InvalidJobException {
    text.append("(")
        .append(setMarkerCommand)
        .append("headway_enter ")
        .append(quoted(directory.toString()))
        .append(
            ShellCommands.execClause(
                platform.inNewSession(),
                arguments,
                environment,
                ShellCommands.INHERITED_NON_SHELL_VARIABLES))
        .append(") || return\n");
  }

  /**
   * Adds a command that another shell reads from standard input: one that runs as another account,
   * or is confined. None of the job's variables or paths takes effect before that shell has
   * started.
   */
  void addCommandInShell(
      List<String> shell, List<String> arguments, Path directory, Map<String, String> environment)
      throws InvalidJobException {
    String end = "end-" + UUID.randomUUID();
    text.append("(headway_enter /")
        .append(ShellCommands.execClause(platform.inNewSession(), shell, Map.of(), Map.of()))
        .append(" <<'")
        .append(end)
        .append("'\n")
        .append(setMarkerCommand)
        .append(ShellCommands.singleCommand(arguments, directory, environment))
        .append(end)
        .append("\n) || return\n");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
