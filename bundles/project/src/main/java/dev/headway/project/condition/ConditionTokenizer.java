package dev.headway.project.condition;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.internal.project.Condition;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the tokens of a condition's text. */
final class ConditionTokenizer {
  private static final Pattern OUTPUT = Pattern.compile("\\$\\{([^:{}]++):([^:{}]++)}");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\d_.-]++");
  private static final Pattern NUMBER = Pattern.compile(Coercion.DECIMAL + "(?!" + WORD + ")");
  private static final Pattern CODE_ESCAPE = Pattern.compile("u\\p{XDigit}{4}|x\\p{XDigit}{2}");

  private final String text;
  private int position;

  ConditionTokenizer(String text) {
    this.text = text;
  }

  boolean atEnd() {
    skipSpace();
    return position == text.length();
  }

  boolean peek(String symbol) {
    skipSpace();
    return text.startsWith(symbol, position);
  }

  boolean take(String symbol) {
    boolean seen = peek(symbol);
    position += seen ? symbol.length() : 0;
    return seen;
  }

  /** A run of letters and digits, if one is next. */
  Optional<String> takeWord() {
    return takeMatch(WORD).map(Matcher::group);
  }

  Optional<BigDecimal> takeNumber() {
    return takeMatch(NUMBER).map(match -> new BigDecimal(match.group()));
  }

  Optional<Condition.Output> takeOutput() {
    return takeMatch(OUTPUT).map(match -> new Condition.Output(match.group(1), match.group(2)));
  }

  /** The content of a quoted string, if one is next. */
  Optional<String> takeString() {
    if (!peek("'") && !peek("\"")) {
      return Optional.empty();
    }
    int start = position;
    char delimiter = text.charAt(position++);
    StringBuilder content = new StringBuilder();
    while (position < text.length()) {
      char character = text.charAt(position++);
      if (character == delimiter) {
        return Optional.of(content.toString());
      }
      content.append(character == '\\' && position < text.length() ? takeEscape() : character);
    }
    position = start;
    throw syntaxError("Close the quote");
  }

  /** Returns an error with the advice and the position at which it applies. */
  IllegalArgumentException syntaxError(String advice) {
    return new IllegalArgumentException(
        advice + (atEnd() ? " at the end." : " at " + quote(text.substring(position)) + "."));
  }

  private char takeEscape() {
    Matcher code = CODE_ESCAPE.matcher(text).region(position, text.length());
    if (code.lookingAt()) {
      position = code.end();
      return (char) Integer.parseInt(code.group().substring(1), 16);
    }
    char letter = text.charAt(position++);
    int control = "btnvfr".indexOf(letter);
    return control < 0 ? letter : (char) ('\b' + control);
  }

  private Optional<Matcher> takeMatch(Pattern pattern) {
    skipSpace();
    Matcher match = pattern.matcher(text).region(position, text.length());
    if (!match.lookingAt()) {
      return Optional.empty();
    }
    position = match.end();
    return Optional.of(match);
  }

  private void skipSpace() {
    while (position < text.length()
        && (Character.isWhitespace(text.charAt(position))
            || Character.isSpaceChar(text.charAt(position)))) {
      position++;
    }
  }
}
