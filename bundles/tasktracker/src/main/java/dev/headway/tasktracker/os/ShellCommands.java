package dev.headway.tasktracker.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.jobtype.InvalidJobException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes commands as text for a POSIX shell. Every value is quoted. */
public final class ShellCommands {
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
  public static final Map<String, String> INHERITED_NON_SHELL_VARIABLES =
      System.getenv().entrySet().stream()
          .filter(variable -> !VARIABLE.matcher(variable.getKey()).matches())
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private ShellCommands() {}

  /** Returns the text of a single command, for a shell that reads it from standard input. */
  public static String singleCommand(
      List<String> arguments, Path directory, Map<String, String> environment)
      throws InvalidJobException {
    return "cd "
        + ShellWords.quoted(directory.toString())
        + execClause(List.of(), arguments, environment, Map.of())
        + " </dev/null\n";
  }

  /**
   * Returns the text that follows a command such as cd, and sets the variables and replaces the
   * shell if that succeeds.
   */
  public static String execClause(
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
        line.append(" && export ").append(ShellWords.quoted(name + "=" + variable.getValue()));
      } else {
        envVariables.put(name, variable.getValue());
      }
    }
    line.append(envVariables.isEmpty() ? " && exec" : " && exec /usr/bin/env --");
    envVariables.forEach(
        (name, value) -> line.append(' ').append(ShellWords.quoted(name + "=" + value)));
    prefix.forEach(word -> line.append(' ').append(ShellWords.quoted(word)));
    for (String argument : arguments) {
      check("An argument of the command", argument);
      line.append(' ').append(ShellWords.quoted(argument));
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
}
