package dev.headway.jobtypes.mapreduce;

import dev.headway.core.jobtype.InvalidJobException;
import java.util.regex.Pattern;

/**
 * Builds the argument of Pig's {@code -param} option, with quotes where they are needed. Pig reads
 * only the first token of the value and silently drops the rest, so {@code New York} would become
 * {@code New}.
 */
final class PigParameter {
  /**
   * Matches a value that the author has already quoted, or a command in backticks whose output is
   * the value.
   */
  private static final Pattern ONE_LITERAL = Pattern.compile("(?s)(['\"`])(?:\\\\.|(?!\\1).)*+\\1");

  /**
   * Matches a value that Pig would split. If a value starts in any other way, its first token
   * extends to the end of the line.
   */
  private static final Pattern SEVERAL_TOKENS =
      Pattern.compile("(?s)[A-Za-z_]\\w*[\\s=#'\"].*|['\"=#].*|.*\n.*");

  private PigParameter() {}

  static String of(String key, String value) throws InvalidJobException {
    String text = value.strip();
    if (ONE_LITERAL.matcher(text).matches() || !SEVERAL_TOKENS.matcher(text).matches()) {
      return key + "=" + value;
    }
    if (text.contains("'") && text.contains("\"")) {
      throw new InvalidJobException(
          "'param.%s' has both kinds of quotation mark, so Pig cannot be given it whole. Use only one kind."
              .formatted(key));
    }
    String quote = text.contains("'") ? "\"" : "'";
    return key + "=" + quote + text + quote;
  }
}
