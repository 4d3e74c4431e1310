package dev.headway.jobtypes.kit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command, split into arguments as Azkaban splits it. Only spaces separate arguments, quotes
 * group text and are removed, a backslash has no special meaning, and empty arguments are dropped.
 *
 * @param operator the first unquoted shell operator in the command, if there is one
 */
public record CommandLine(List<String> arguments, Optional<String> operator) {
  private static final Pattern OPERATOR =
      Pattern.compile("&&|\\|\\||[12]?>>?(?:&[12])?|[|<`]|[;&](?= |$)");
  private static final char NO_QUOTE = 0;

  public static CommandLine split(String text) {
    return split(text, " ");
  }

  static CommandLine split(String text, String separators) {
    List<String> arguments = new ArrayList<>();
    StringBuilder argument = new StringBuilder();
    StringBuilder unquoted = new StringBuilder();
    char quote = NO_QUOTE;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      unquoted.append(quote == NO_QUOTE ? c : '_');
      if (quote == NO_QUOTE && (c == '"' || c == '\'')) {
        quote = c;
      } else if (quote != NO_QUOTE && c == quote) {
        quote = NO_QUOTE;
      } else if (quote == NO_QUOTE && separators.indexOf(c) >= 0) {
        finish(argument, arguments);
      } else {
        argument.append(c);
      }
    }
    finish(argument, arguments);
    Matcher operator = OPERATOR.matcher(unquoted);
    return new CommandLine(
        arguments, operator.find() ? Optional.of(operator.group()) : Optional.empty());
  }

  private static void finish(StringBuilder argument, List<String> arguments) {
    if (!argument.isEmpty()) {
      arguments.add(argument.toString());
      argument.setLength(0);
    }
  }

  public Optional<String> operatorWarning(String key) {
    return operator.map(
        found ->
            "'%s' in '%s' reaches the program as plain text, because no shell reads a command. Use type shell, or quote it if text is what you meant."
                .formatted(found, key));
  }
}
