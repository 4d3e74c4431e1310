package dev.headway.project.substitution;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import dev.headway.project.expression.ExpressionEvaluator;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.limit.StepBudget;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tries substitution at upload, as far as the project's own values allow. */
public final class SubstitutionPreview {
  /** An expression such as withDayOfMonth(31) has a value on some days only. */
  private static final List<ZonedDateTime> SAMPLE_TIMES =
      List.of(
          ZonedDateTime.parse("2024-01-31T12:00:00Z"), ZonedDateTime.parse("2024-07-01T12:00:00Z"));

  private static final Pattern REFERENCE = Pattern.compile("\\$\\{[\\w.]++}");
  private static final Pattern REFERENCE_IN_A_NAME =
      Pattern.compile("}\\w*+\\(|new\\s*+\\(\\s*+['\"][\\w.]*+\\$\\{");

  /** What evaluating one expression costs, in steps of the other checks. */
  private static final int EXPRESSION_STEPS = 500;

  private final StepBudget budget = new StepBudget(10_000_000);
  private final Map<String, Optional<String>> faults = new HashMap<>();

  /** The key's value, unless it needs something from outside the project or cannot be resolved. */
  public Optional<String> valueOf(String key, LayeredProperties keys) {
    Property property = keys.get(key);
    if (property == null || !property.value().contains("$")) {
      return Optional.ofNullable(property).map(Property::value);
    }
    try {
      Optional<String> text = expandReferences(key, keys);
      return text.isEmpty() || !text.get().contains("$(")
          ? text
          : Optional.ofNullable(evaluate(text.get(), SAMPLE_TIMES.get(0)));
    } catch (ExpressionExpander.Failure reportedAsAnExpression) {
      return Optional.empty();
    }
  }

  /**
   * Returns the key's value with references expanded and expressions not evaluated, if the project
   * sets every key that it refers to.
   */
  public Optional<String> expandReferences(String key, LayeredProperties keys) {
    Map<String, Property> used = keysUsedBy(key, keys);
    try {
      return budget.isExhausted() || !used.containsKey(key)
          ? Optional.empty()
          : Optional.of(
              new PropertyResolution(used, Set.of(), SAMPLE_TIMES.get(0)).expandReferences(key));
    } catch (InvalidJobException undefinedOrCircular) {
      return Optional.empty();
    }
  }

  /** Returns the key, and the project's keys that its value refers to, directly or indirectly. */
  public Map<String, Property> keysUsedBy(String key, LayeredProperties keys) {
    Map<String, Property> used = new HashMap<>();
    Deque<String> ahead = new ArrayDeque<>(List.of(key));
    while (!ahead.isEmpty() && !budget.isExhausted()) {
      String name = ahead.pop();
      Property property = keys.get(name);
      budget.spend(1);
      if (property != null && used.put(name, property) == null) {
        budget.spend(property.value().length() / 64);
        ahead.addAll(PropertyReferences.in(property.value()));
      }
    }
    return used;
  }

  /**
   * Returns why an expression in a text without references fails on every sample day, as a phrase
   * that follows the key's name.
   */
  public Optional<String> faultIn(String text) {
    return faults.computeIfAbsent(
        text,
        unused -> {
          Optional<ExpressionExpander.Failure> failure = Optional.empty();
          for (ZonedDateTime time : SAMPLE_TIMES) {
            failure = failureOf(text, time);
            if (failure.isEmpty()) {
              break;
            }
          }
          return failure.map(ExpressionExpander.Failure::getMessage);
        });
  }

  /**
   * Returns why an expression fails whatever values its references have, as a phrase that follows
   * the key's name.
   */
  public Optional<String> faultWithAnyValuesIn(String text) {
    if (REFERENCE_IN_A_NAME.matcher(text).find()) {
      return Optional.empty();
    }
    return failureOf(REFERENCE.matcher(text).replaceAll("1"), SAMPLE_TIMES.get(0))
        .flatMap(failure -> ExpressionEvaluator.unknownName(failure.expression))
        .map(cause -> "has an expression that cannot be evaluated. " + cause);
  }

  private Optional<ExpressionExpander.Failure> failureOf(String text, ZonedDateTime time) {
    try {
      evaluate(text, time);
      return Optional.empty();
    } catch (ExpressionExpander.Failure failure) {
      return Optional.of(failure);
    }
  }

  private @Nullable String evaluate(String text, ZonedDateTime time) {
    if (budget.isExhausted()) {
      return null;
    }
    ExpressionExpander expander = new ExpressionExpander(time, Map.of());
    try {
      return expander.evaluate(text, Math.max(PropertyResolution.MAX_VALUE_LENGTH, text.length()));
    } finally {
      budget.spend(text.length() / 16 + (long) EXPRESSION_STEPS * (1 + expander.evaluations()));
    }
  }
}
