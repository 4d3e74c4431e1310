package dev.headway.project.expression;

import static dev.headway.project.text.MessageText.count;
import static dev.headway.project.text.MessageText.quote;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Inspects the text inside {@code $(...)} before JEXL parses it. It distinguishes expressions from
 * shell commands without loading JEXL, and rejects the JEXL syntax whose cost no JEXL setting can
 * limit.
 */
public final class ExpressionPrecheck {
  public static final int MAX_EXPRESSION_LENGTH = 2000;

  private static final int MAX_DEPTH = 10;
  private static final Pattern STARTS_WITH_VARIABLE =
      Pattern.compile("[\\s(]*+(?!(?:new|logical|true|false|size|empty|not)\\b)[A-Za-z_$./]");
  private static final Pattern NOT_ALLOWED = Pattern.compile("[^\\w\\s.,()+\\-*/%<>=!&|^?:']");

  /** Shifts, ranges, comments and huge exponents. */
  private static final Pattern FORBIDDEN =
      Pattern.compile("<<|>>|\\.\\.|//|/\\*|[\\d.][eE][+-]?\\d{4}");

  /**
   * Matches a start that no shell command has, including common misspellings of new and logical.
   */
  private static final Pattern STARTS_WITH_CALL =
      Pattern.compile(
          "[\\h\\v(]*+(?:(?i:new|lo[gic]{1,4}al)\\h*+\\(|new\\h++(?:'|(?:org|java)\\.|[A-Z]\\w*+\\()"
              + "|[\\w-]++(?:\\.[\\w-]++){1,9}+\\(|(?:now|today|yesterday)\\(\\)|[A-Za-z_]\\w*+\\(\\h*+['\"])");

  private static final Pattern HAS_CALL =
      Pattern.compile("(?<![\\w.])(?:new|logical)\\s*+\\(|[')]\\.\\w++\\(");
  private static final Pattern TERNARY =
      Pattern.compile(
          "[\\s(]*+(?:'[^']*+'?|[\\w.-]++)\\s*+(?:[=!<>]=|[<>]\\s*+\\d)[^?]*+\\?[^:]*+:");
  private static final Pattern ARITHMETIC =
      Pattern.compile("(?=.*?[\\d)]\\s*+[-+*/%]\\s*+[-\\d(])[-\\d\\s.+*/%()]++");

  private ExpressionPrecheck() {}

  /** Whether the text may be an expression. If not, it is for the shell. */
  public static boolean mayBeExpression(String text) {
    return !STARTS_WITH_VARIABLE.matcher(text).lookingAt()
        || startsWithCall(text)
        || TERNARY.matcher(text).lookingAt();
  }

  /** Whether the text begins in a way that only an expression can, whatever follows. */
  public static boolean startsWithCall(String text) {
    return STARTS_WITH_CALL.matcher(text).lookingAt();
  }

  /** Whether the text can be nothing but an expression, so that a shell could not use it either. */
  public static boolean isPlainlyExpression(String text) {
    if (!mayBeExpression(text)) {
      return false;
    }
    String code = withEmptyStrings(text);
    // A shell reads $((...)) as arithmetic of its own, which has more operators.
    boolean isShellArithmetic = code.startsWith("(") && code.endsWith(")");
    return startsWithCall(code)
        || HAS_CALL.matcher(code).find()
        || (!isShellArithmetic
            && (ARITHMETIC.matcher(code).matches() || TERNARY.matcher(text).lookingAt()));
  }

  /** Returns the reason, if the text is not safe to parse. */
  static Optional<String> whyUnsafe(String expression) {
    if (expression.length() > MAX_EXPRESSION_LENGTH) {
      return Optional.of(
          "It is longer than the limit of %s characters.".formatted(count(MAX_EXPRESSION_LENGTH)));
    }
    String code = withEmptyStrings(expression);
    Matcher character = NOT_ALLOWED.matcher(code);
    if (character.find()) {
      return Optional.of(
          "‘’“”".contains(character.group())
              ? "It has typographic quotes. Write ' or \" instead."
              : "It has %s outside quotes, which an expression cannot have."
                  .formatted(quote(character.group())));
    }
    Matcher forbidden = FORBIDDEN.matcher(code);
    if (forbidden.find()) {
      return Optional.of("An expression cannot have %s.".formatted(quote(forbidden.group())));
    }
    return depthOf(code) > MAX_DEPTH
        ? Optional.of("Its parentheses are nested more than %s deep.".formatted(MAX_DEPTH))
        : Optional.empty();
  }

  /** The expression with one apostrophe in place of each string. */
  static String withEmptyStrings(String expression) {
    StringBuilder code = new StringBuilder();
    char delimiter = 0;
    boolean escaped = false;
    for (int index = 0; index < expression.length(); index++) {
      char character = expression.charAt(index);
      if (delimiter == 0) {
        boolean opens = character == '\'' || character == '"';
        delimiter = opens ? character : 0;
        code.append(opens ? '\'' : character);
      } else if (!escaped && character == delimiter) {
        delimiter = 0;
      }
      escaped = !escaped && character == '\\';
    }
    return code.toString();
  }

  private static int depthOf(String code) {
    int depth = 0;
    int deepest = 0;
    for (int index = 0; index < code.length(); index++) {
      if (code.charAt(index) == '(') {
        deepest = Math.max(deepest, ++depth);
      } else if (code.charAt(index) == ')') {
        depth--;
      }
    }
    return deepest;
  }
}
