package dev.headway.core.jobtype;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A process that the worker starts for an attempt.
 *
 * @param arguments the program, followed by its arguments. They are not interpreted by a shell
 * @param environment the environment variables to add to those of the job
 * @param display the text that represents the command in the attempt's log
 */
public record Command(List<String> arguments, Map<String, String> environment, String display) {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  /**
   * Copies the arguments and the environment.
   *
   * @throws IllegalArgumentException if {@code arguments} is empty
   */
  public Command {
    if (arguments.isEmpty()) {
      throw new IllegalArgumentException("A command needs a program.");
    }
    arguments = List.copyOf(arguments);
    environment = Map.copyOf(environment);
  }

  /** Creates a command whose display text is its arguments, quoted as they would be for a shell. */
  public static Command of(List<String> arguments, Map<String, String> environment) {
    return new Command(
        arguments,
        environment,
        arguments.stream().map(Command::quoted).collect(Collectors.joining(" ")));
  }

  private static String quoted(String argument) {
    return PLAIN.matcher(argument).matches()
        ? argument
        : "'" + argument.replace("'", "'\\''") + "'";
  }
}
