package dev.headway.project.expression;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.project.finding.SpellingSuggester;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.jexl3.JexlBuilder;
import org.apache.commons.jexl3.JexlEngine;
import org.apache.commons.jexl3.JexlException;
import org.apache.commons.jexl3.JexlFeatures;
import org.apache.commons.jexl3.JexlScript;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.logging.impl.NoOpLog;
import org.joda.time.ReadableDuration;
import org.joda.time.ReadableInstant;
import org.joda.time.ReadablePartial;
import org.joda.time.ReadablePeriod;
import org.jspecify.annotations.Nullable;

/** Evaluates {@code $(...)} with JEXL, restricted to arithmetic, strings and dates. */
public final class ExpressionEvaluator {
  /** String literals are matched too, so that their contents are not rewritten. */
  private static final Pattern REWRITTEN =
      Pattern.compile(
          "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\""
              + "|(?<new>(?<![\\w.])new\\s*+\\()|(?<zero>(?<![\\w.])0(?=[89]\\b))"
              + "|(?<time>(?<=\\))\\.time\\b)");

  private static final Pattern CLASS_NAME =
      Pattern.compile("(?<![\\w.])new\\s*+\\(\\s*+['\"]([\\w.]++)['\"]\\s*+[,)]");
  private static final Pattern CALL = Pattern.compile("([A-Za-z_]\\w*+)\\s*+\\(");
  private static final Pattern JAVA_SYNTAX = Pattern.compile("(?<![\\w.])new\\s++[\\w']");
  private static final Pattern UNQUOTED_DATE =
      Pattern.compile("(?<![\\w.])(?:19|20)\\d\\d-(?:0[1-9]|1[0-2])-[0-3]\\d(?!\\.?\\d)");
  private static final List<String> KEYWORDS =
      List.of(
          "new", "size", "empty", "not", "and", "or", "eq", "ne", "lt", "le", "gt", "ge", "div",
          "mod");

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

  private ExpressionEvaluator() {}

  /**
   * The value of an expression.
   *
   * @throws ExpressionException if it is invalid or has none
   */
  public static String evaluate(String expression, ZonedDateTime now, ZonedDateTime logical) {
    Optional<String> problem =
        ExpressionPrecheck.whyUnsafe(expression).or(() -> unquotedDate(expression));
    if (problem.isPresent()) {
      throw new ExpressionException(problem.get());
    }
    try {
      JexlScript script = ENGINE.createScript(rewrite(expression));
      for (List<String> variable : script.getVariables()) {
        throw new ExpressionException(
            unknownName(expression)
                .orElse(
                    "%s is not in quotes. Put text in quotes, and write a property as ${name}."
                        .formatted(quote(variable.get(0)))));
      }
      return text(script.execute(new ExpressionFunctions(now, logical)));
    } catch (JexlException | ArithmeticException | IllegalArgumentException failure) {
      throw new ExpressionException(unknownName(expression).orElseGet(() -> explain(failure)));
    } catch (StackOverflowError tooLong) {
      throw new ExpressionException("It has too many parts.");
    }
  }

  /**
   * Returns an error if the expression names a class or a method that is not allowed. The result
   * does not depend on the values in the expression.
   */
  public static Optional<String> unknownName(String expression) {
    String code = ExpressionPrecheck.withEmptyStrings(expression);
    if (JAVA_SYNTAX.matcher(code).find()) {
      return Optional.of("Write an object as new('org.joda.time.DateTime', arguments).");
    }
    return CLASS_NAME
        .matcher(expression)
        .results()
        .map(type -> type.group(1))
        .filter(type -> !AllowedConstructors.CLASSES.contains(type))
        .findFirst()
        .map(AllowedConstructors::refusalOf)
        .or(() -> unknownMethod(code));
  }

  private static Optional<String> unknownMethod(String code) {
    return CALL.matcher(code)
        .results()
        .map(call -> call.group(1))
        .filter(name -> !KEYWORDS.contains(name) && !AllowedMethods.names().contains(name))
        .findFirst()
        .map(
            name ->
                name.matches("now|today|yesterday")
                    ? "Write the present as new('org.joda.time.DateTime'), or the run's time as"
                        + " logical()."
                    : "%s is not a method that expressions can call.%s"
                        .formatted(
                            quote(name),
                            name.equalsIgnoreCase("new")
                                ? " Write 'new'."
                                : new SpellingSuggester()
                                    .suggestion(name, AllowedMethods.names())));
  }

  private static Optional<String> unquotedDate(String expression) {
    Matcher date = UNQUOTED_DATE.matcher(ExpressionPrecheck.withEmptyStrings(expression));
    return date.find()
        ? Optional.of(
            "Without quotes, %s is a subtraction. Write new('org.joda.time.LocalDate', '%1$s')."
                .formatted(date.group()))
        : Optional.empty();
  }

  /**
   * Rewrites three forms. 'new' becomes a function that knows the job's time. '.time' becomes
   * getTime(), because JEXL does not look for Headway's replacement of that method behind the
   * property. 08 and 09, as in a month, lose their zero, because they are not valid octal numbers
   * and so can only be decimal.
   */
  private static String rewrite(String expression) {
    Matcher part = REWRITTEN.matcher(expression);
    StringBuilder rewritten = new StringBuilder();
    while (part.find()) {
      String replacement = "$0";
      if (part.group("new") != null) {
        replacement = "construct(";
      } else if (part.group("time") != null) {
        replacement = ".getTime()";
      } else if (part.group("zero") != null) {
        replacement = "";
      }
      part.appendReplacement(rewritten, replacement);
    }
    return part.appendTail(rewritten).toString();
  }

  private static String explain(RuntimeException failure) {
    if (failure instanceof JexlException.Parsing || failure instanceof JexlException.Tokenization) {
      return "Its syntax is not valid. Check its quotes, commas and parentheses.";
    }
    Throwable cause = ExceptionUtils.getRootCause(failure);
    if (cause instanceof JexlException.Method method) {
      return "%s cannot be called on that value, or with those arguments."
          .formatted(quote(method.getMethod()));
    }
    if (cause instanceof JexlException.Property property) {
      return "The value has no property %s.".formatted(quote(property.getProperty()));
    }
    return cause instanceof ExpressionException
        ? String.valueOf(cause.getMessage())
        : "It fails with %s.".formatted(quote(String.valueOf(cause.getMessage())));
  }

  private static String text(@Nullable Object value) {
    if (value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Character
        || value instanceof Date
        || value instanceof java.time.Instant
        || value instanceof ReadableInstant
        || value instanceof ReadablePartial
        || value instanceof ReadableDuration
        || value instanceof ReadablePeriod) {
      return String.valueOf(value);
    }
    throw new ExpressionException("Its result is not a text, a number or a date.");
  }
}
