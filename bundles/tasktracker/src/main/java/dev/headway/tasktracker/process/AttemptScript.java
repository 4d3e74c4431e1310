package dev.headway.tasktracker.process;

import static dev.headway.tasktracker.os.ShellWords.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.log.LogLine;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.os.Platform;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Builds the shell script that a supervisor runs for an attempt. Every value in it is quoted, so
 * the shell never interprets text that came from a job.
 */
public final class AttemptScript {
  /** Linux rejects a longer argument or environment variable. */
  private static final int MAX_ARGUMENT_BYTES = 128 * 1024 - 1;

  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /**
   * The variables that at least one shell treats as read-only or changes by itself. They are set
   * through env instead.
   */
  private static final Set<String> SPECIAL_VARIABLES =
      Set.of(
          "OPTIND",
          "UID",
          "EUID",
          "PPID",
          "SHELLOPTS",
          "BASHOPTS",
          "RANDOM",
          "SECONDS",
          "GROUPS",
          "LINENO",
          "_");

  /**
   * The server's environment variables whose names are not valid in a shell. The shell drops them,
   * so they are set again for each command.
   */
  private static final Map<String, String> INHERITED_NON_SHELL_VARIABLES =
      System.getenv().entrySet().stream()
          .filter(variable -> !VARIABLE.matcher(variable.getKey()).matches())
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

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
            execClause(
                platform.inNewSession(), arguments, environment, INHERITED_NON_SHELL_VARIABLES))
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
        .append(execClause(platform.inNewSession(), shell, Map.of(), Map.of()))
        .append(" <<'")
        .append(end)
        .append("'\n")
        .append(setMarkerCommand)
        .append(singleCommand(arguments, directory, environment))
        .append(end)
        .append("\n) || return\n");
  }

  /** Returns the text of a single command, for a shell that reads it from standard input. */
  static String singleCommand(
      List<String> arguments, Path directory, Map<String, String> environment)
      throws InvalidJobException {
    return "cd "
        + quoted(directory.toString())
        + execClause(List.of(), arguments, environment, Map.of())
        + " </dev/null\n";
  }

  private static String execClause(
      List<String> prefix,
      List<String> arguments,
      Map<String, String> environment,
      Map<String, String> nonShellVariables)
      throws InvalidJobException {
    StringBuilder line = new StringBuilder();
    Map<String, String> envVariables = new HashMap<>(nonShellVariables);
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      String name = variable.getKey();
      check("The environment variable " + name, name + "=" + variable.getValue());
      if (VARIABLE.matcher(name).matches() && !SPECIAL_VARIABLES.contains(name)) {
        line.append(" && export ").append(quoted(name + "=" + variable.getValue()));
      } else {
        envVariables.put(name, variable.getValue());
      }
    }
    line.append(envVariables.isEmpty() ? " && exec" : " && exec /usr/bin/env --");
    envVariables.forEach((name, value) -> line.append(' ').append(quoted(name + "=" + value)));
    prefix.forEach(word -> line.append(' ').append(quoted(word)));
    for (String argument : arguments) {
      check("An argument of the command", argument);
      line.append(' ').append(quoted(argument));
    }
    return line.toString();
  }

  private static void check(String what, String word) throws InvalidJobException {
    if (word.indexOf('\0') >= 0) {
      throw new InvalidJobException(
          what + " holds a NUL character, which no program can be given.");
    }
    if (word.length() > MAX_ARGUMENT_BYTES / 3
        && word.getBytes(UTF_8).length > MAX_ARGUMENT_BYTES) {
      throw new InvalidJobException(
          what + " is longer than the 128 KB that a program can be given. Put the text in a file.");
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
