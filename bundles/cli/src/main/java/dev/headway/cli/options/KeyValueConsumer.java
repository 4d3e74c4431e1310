package dev.headway.cli.options;

import dev.headway.internal.secret.Masks;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Adds one {@code key=value} to an option's map. The value may be a secret, and picocli's own map
 * parsing would interpret quotes in it and print the value if they are unbalanced.
 */
public final class KeyValueConsumer implements IParameterConsumer {
  public KeyValueConsumer() {}

  @Override
  public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
    String argument = arguments.isEmpty() ? "" : arguments.pop();
    int equals = argument.indexOf('=');
    if (equals < 1 || argument.startsWith("--")) {
      throw new ParameterException(
          command.commandLine(),
          "%s takes %s, with no space around the '='."
              .formatted(((OptionSpec) option).shortestName(), option.paramLabel()));
    }
    // The next word is probably the secret. It would be treated as a flow or project name, and be
    // repeated in the error.
    if (equals == argument.length() - 1
        && Masks.isSecret(argument.substring(0, equals))
        && !arguments.isEmpty()
        && !arguments.peek().startsWith("-")) {
      throw new ParameterException(
          command.commandLine(),
          "The value of %s is empty, and another word follows. Leave out the space after the '=', or put an empty value last."
              .formatted(argument.substring(0, equals)));
    }
    option
        .<Map<String, String>>getValue()
        .put(argument.substring(0, equals), argument.substring(equals + 1));
  }
}
