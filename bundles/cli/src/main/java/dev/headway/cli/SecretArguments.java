package dev.headway.cli;

import dev.headway.internal.secret.Masks;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Keeps the secrets of a command line out of the messages that quote it. */
record SecretArguments(List<String> arguments) {
  /** Hides the value of each {@code key=value} whose key suggests a secret. */
  String hideIn(String message) {
    String hidden = message;
    for (String argument : arguments) {
      for (int end = argument.indexOf('='); end >= 0; end = argument.indexOf('=', end + 1)) {
        String key = argument.substring(0, end);
        if (Masks.isSecret(key)) {
          String value = argument.substring(end + 1);
          String name = key.substring(key.lastIndexOf('=') + 1).replaceFirst("^-p", "");
          hidden =
              Masks.of(Map.of(name, value))
                  .apply(
                      value.isEmpty()
                          ? hidden
                          : hidden.replace(name + "=" + value, name + "=" + Masks.MASK));
          break;
        }
      }
    }
    return hidden;
  }

  /**
   * Also hides unmatched arguments that follow a secret's name, as in {@code --password WORD}, or
   * as in an unquoted value that contains a space.
   */
  String hideIn(String message, List<String> unmatched) {
    String hidden = message;
    boolean followsSecret = false;
    for (String argument : arguments) {
      if (followsSecret && unmatched.contains(argument) && !argument.matches("--[a-z-]+")) {
        hidden = hidden.replace("'" + argument + "'", "'" + Masks.MASK + "'");
      }
      followsSecret |= Masks.isSecret(argument.split("=", 2)[0]);
    }
    return hideIn(hidden);
  }

  /**
   * Refuses a secret {@code key=value} that is given as a positional argument. It would be treated
   * as a project or flow name, sent in a URL and repeated in the error.
   */
  static void refuseMisplaced(ParseResult parsed) {
    for (ParseResult command = parsed; command != null; command = command.subcommand()) {
      for (PositionalParamSpec positional : command.matchedPositionals()) {
        for (String word : positional.originalStringValues()) {
          String[] parts = word.split("=", 2);
          if (parts.length == 2
              && !parts[0].contains("/")
              && Masks.isSecret(parts[0])
              && !positional.paramLabel().equals("PAYLOAD")) {
            throw new ParameterException(
                command.commandSpec().commandLine(),
                "%s is not a key=value. Put -p before the parameter %s."
                    .formatted(positional.paramLabel(), parts[0]));
          }
        }
      }
    }
  }
}
