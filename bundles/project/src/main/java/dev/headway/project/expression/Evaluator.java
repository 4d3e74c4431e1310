package dev.headway.project.expression;

import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.jexl3.JexlBuilder;
import org.apache.commons.jexl3.JexlEngine;
import org.apache.commons.jexl3.JexlException;
import org.apache.commons.jexl3.JexlFeatures;
import org.apache.commons.jexl3.JexlScript;
import org.apache.commons.logging.impl.NoOpLog;
import org.joda.time.ReadableInstant;
import org.joda.time.ReadablePartial;
import org.jspecify.annotations.Nullable;

/** Evaluates {@code $(...)} with JEXL, cut down to arithmetic, strings and dates. */
public final class Evaluator {
  private static final Pattern NEW =
      Pattern.compile("\\bnew\\s*\\((?=\\s*[\"'](?:org\\.joda|java)\\.)");

  private static final JexlEngine ENGINE =
      new JexlBuilder()
          .features(JexlFeatures.createNone().methodCall(true).comparatorNames(true))
          .permissions(new AllowedMethods())
          .arithmetic(new Jexl2Arithmetic())
          .booleanLogical(true)
          .antish(false)
          .safe(false)
          .silent(false)
          .debug(false)
          .logger(new NoOpLog())
          .create();

  private Evaluator() {}

  /** The value of an expression that {@link Screen} admits; empty if it is invalid or has none. */
  public static Optional<String> evaluate(
      String expression, ZonedDateTime now, ZonedDateTime logical) {
    Functions functions = new Functions(now, logical);
    try {
      // JEXL may construct nothing. A function stands in for 'new', and knows what time it is.
      JexlScript script = ENGINE.createScript(NEW.matcher(expression).replaceAll("construct("));
      return script.getVariables().isEmpty()
          ? text(script.execute(functions), functions)
          : Optional.empty();
    } catch (JexlException
        | ArithmeticException
        | IllegalArgumentException
        | StackOverflowError notAnExpression) {
      return Optional.empty();
    }
  }

  private static Optional<String> text(@Nullable Object value, Functions functions) {
    if (value instanceof Date date) {
      return Optional.of(functions.describe(date));
    }
    boolean printable =
        value instanceof String
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof Character
            || value instanceof ReadableInstant
            || value instanceof ReadablePartial;
    return printable ? Optional.of(String.valueOf(value)) : Optional.empty();
  }
}
