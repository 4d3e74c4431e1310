package dev.headway.jobtypes.mapreduce;

import dev.headway.core.jobtype.InvalidJobException;
import java.util.regex.Pattern;

/**
 * The argument of Pig's {@code -param}. Pig reads one token of the value and silently drops the
 * rest, so that {@code New York} would become {@code New}.
 */
final class PigParameter {
  /** The author's own quotes, or a command whose output is the value. */
  private static final Pattern ONE_LITERAL = Pattern.compile("(?s)(['\"`])(?:\\\\.|(?!\\1).)*+\\1");

  /** A token that starts in any other way runs to the end of the line. */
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
