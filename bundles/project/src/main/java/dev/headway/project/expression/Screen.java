package dev.headway.project.expression;

import java.util.regex.Pattern;

/**
 * A first look at the text of an expression. It turns away shell commands without loading JEXL, and
 * those parts of JEXL's syntax whose cost no setting bounds.
 */
public final class Screen {
  public static final int LONGEST_EXPRESSION = 2000;

  private static final int DEEPEST = 10;
  private static final Pattern STARTS_WITH_VARIABLE =
      Pattern.compile("[\\s(]*+(?!(?:new|logical|true|false|size|empty|not)\\b)[A-Za-z_$./]");
  private static final Pattern ALLOWED = Pattern.compile("[\\w\\s.,()+\\-*/%<>=!&|^?:']++");

  /** Shifts, ranges, comments and vast exponents. */
  private static final Pattern FORBIDDEN =
      Pattern.compile("<<|>>|\\.\\.|//|/\\*|[\\d.][eE][+-]?\\d{4}");

  private Screen() {}

  /** Whether the text may be an expression, and is safe to parse. */
  public static boolean admits(String expression) {
    if (STARTS_WITH_VARIABLE.matcher(expression).lookingAt()) {
      return false;
    }
    String code = withEmptyStrings(expression);
    return ALLOWED.matcher(code).matches()
        && !FORBIDDEN.matcher(code).find()
        && depthOf(code) <= DEEPEST;
  }

  private static String withEmptyStrings(String expression) {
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
