package dev.headway.project.substitution;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.core.run.Occasion;
import dev.headway.project.expression.ExpressionEvaluator;
import dev.headway.project.expression.ExpressionException;
import dev.headway.project.expression.ExpressionPrecheck;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds each {@code $(...)} in a job's values, and replaces those that can be evaluated. */
final class ExpressionExpander {
  private static final int MAX_EXPRESSIONS = 1000;

  /**
   * An expression that cannot be evaluated. The message is a phrase that follows the name of the
   * key with the expression.
   */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String expression;

    Failure(String expression, String cause) {
      super("has the expression " + quote(expression) + ", which cannot be evaluated. " + cause);
      this.expression = expression;
    }
  }

  private final ZonedDateTime now;
  private final Map<String, Property> properties;

  /**
   * Results are cached, because an expression recurs in every key that refers to the key that
   * contains it.
   */
  private final Map<String, Optional<String>> results = new HashMap<>();

  ExpressionExpander(ZonedDateTime now, Map<String, Property> properties) {
    this.properties = properties;
    this.now = now;
  }

  /**
   * Evaluates the expressions in a text, inner ones first. Returns null if a limit is exceeded.
   *
   * @throws Failure if text that is clearly an expression cannot be evaluated
   */
  @Nullable String evaluate(String value, int maxResultLength) {
    StringBuilder text = new StringBuilder(value.length());
    Deque<Integer> open = new ArrayDeque<>();
    for (int index = 0; index < value.length(); index++) {
      char character = value.charAt(index);
      text.append(character);
      if (character == '(') {
        open.push(text.length() - 1);
      } else if (character == ')' && !open.isEmpty()) {
        replace(text, open.pop());
        if (text.length() > maxResultLength || results.size() > MAX_EXPRESSIONS) {
          return null;
        }
      }
    }
    for (int bracket : open) {
      String rest = opensExpression(text, bracket) ? excerpt(text, bracket, text.length()) : "";
      if (ExpressionPrecheck.startsWithCall(rest)) {
        throw new Failure("$(" + rest, "Its parentheses are not all closed.");
      }
    }
    return text.toString();
  }

  int evaluations() {
    return results.size();
  }

  private void replace(StringBuilder text, int bracket) {
    if (!opensExpression(text, bracket)) {
      return;
    }
    String expression = excerpt(text, bracket, text.length() - 1);
    boolean isWorthTrying =
        expression.length() > ExpressionPrecheck.MAX_EXPRESSION_LENGTH
            ? ExpressionPrecheck.startsWithCall(expression)
            : ExpressionPrecheck.mayBeExpression(expression);
    Optional<String> result =
        isWorthTrying ? results.computeIfAbsent(expression, this::attempt) : Optional.empty();
    if (result.isPresent()) {
      text.setLength(bracket - 1);
      text.append(result.get());
    }
  }

  private static boolean opensExpression(StringBuilder text, int bracket) {
    return bracket > 0 && text.charAt(bracket - 1) == '$';
  }

  /**
   * Returns the text after the bracket, cut one character past the maximum length of an expression.
   */
  private static String excerpt(StringBuilder text, int bracket, int end) {
    return text.substring(
        bracket + 1, Math.min(end, bracket + 2 + ExpressionPrecheck.MAX_EXPRESSION_LENGTH));
  }

  private Optional<String> attempt(String expression) {
    try {
      return Optional.of(valueOf(expression));
    } catch (ExpressionException noValue) {
      if (ExpressionPrecheck.isPlainlyExpression(expression)) {
        throw new Failure("$(" + expression + ")", String.valueOf(noValue.getMessage()));
      }
      return Optional.empty();
    }
  }

  private String valueOf(String expression) {
    ZonedDateTime logical =
        generated(Occasion.TIME)
            .map(
                time ->
                    ZonedDateTime.parse(time)
                        .withZoneSameInstant(
                            generated(Occasion.ZONE).map(ZoneId::of).orElse(now.getZone())))
            .orElse(now);
    return ExpressionEvaluator.evaluate(
        expression,
        generated(Occasion.IS_PRESENT).isPresent()
            ? logical.withZoneSameInstant(now.getZone())
            : now,
        logical);
  }

  private Optional<String> generated(String key) {
    return Optional.ofNullable(properties.get(key))
        .filter(property -> property.origin().equals(Location.GENERATED))
        .map(Property::value);
  }
}
