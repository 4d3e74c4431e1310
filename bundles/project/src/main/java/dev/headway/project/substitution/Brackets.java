package dev.headway.project.substitution;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.core.run.Occasion;
import dev.headway.project.expression.Evaluator;
import dev.headway.project.expression.Screen;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds each {@code $(...)} in a job's values, and replaces those that have a value. */
final class Brackets {
  private static final int MOST_EXPRESSIONS = 1000;

  private final ZonedDateTime now;
  private final Map<String, Property> properties;

  /** An expression comes once for each key that uses the key it is written in. */
  private final Map<String, Optional<String>> results = new HashMap<>();

  Brackets(ZonedDateTime now, Map<String, Property> properties) {
    this.properties = properties;
    this.now = now;
  }

  /** The text with inner expressions evaluated before outer ones; null if it passes a limit. */
  @Nullable String evaluate(String value, int longestResult) {
    StringBuilder text = new StringBuilder(value.length());
    Deque<Integer> open = new ArrayDeque<>();
    for (int index = 0; index < value.length(); index++) {
      char character = value.charAt(index);
      text.append(character);
      if (character == '(') {
        open.push(text.length() - 1);
      } else if (character == ')' && !open.isEmpty()) {
        replace(text, open.pop());
        if (text.length() > longestResult || results.size() > MOST_EXPRESSIONS) {
          return null;
        }
      }
    }
    return text.toString();
  }

  private void replace(StringBuilder text, int bracket) {
    int length = text.length() - bracket - 2;
    if (bracket == 0 || text.charAt(bracket - 1) != '$' || length > Screen.LONGEST_EXPRESSION) {
      return;
    }
    String expression = text.substring(bracket + 1, text.length() - 1);
    if (!Screen.admits(expression)) {
      return;
    }
    Optional<String> result = results.computeIfAbsent(expression, this::valueOf);
    if (result.isPresent()) {
      text.setLength(bracket - 1);
      text.append(result.get());
    }
  }

  private Optional<String> valueOf(String expression) {
    ZonedDateTime logical =
        generated(Occasion.TIME)
            .map(
                time ->
                    ZonedDateTime.parse(time)
                        .withZoneSameInstant(
                            generated(Occasion.ZONE).map(ZoneId::of).orElse(now.getZone())))
            .orElse(now);
    return Evaluator.evaluate(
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
