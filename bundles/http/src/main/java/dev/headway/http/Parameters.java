package dev.headway.http;

import dev.headway.core.RefusedException;
import java.util.Map;
import java.util.Optional;

/** A request's parameters. Asking for one that is missing or malformed refuses the request. */
public record Parameters(Map<String, String> all) {
  public boolean has(String name) {
    return all.containsKey(name);
  }

  /** Returns a parameter. Empty if it is missing or blank. */
  public Optional<String> optional(String name) {
    return Optional.ofNullable(all.get(name)).filter(value -> !value.isBlank());
  }

  public boolean is(String name, String value) {
    return value.equals(all.get(name));
  }

  public String text(String name) {
    return optional(name)
        .orElseThrow(
            () -> RefusedException.invalid("Missing required parameter '%s'.".formatted(name)));
  }

  public long number(String name) {
    String text = text(name);
    try {
      return Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      throw RefusedException.invalid(
          "The parameter '%s' must be a whole number, not '%s'.".formatted(name, text));
    }
  }

  /** Returns a number that is not negative. A larger number than an int can hold is clamped. */
  public int count(String name) {
    long number = number(name);
    if (number < 0) {
      throw RefusedException.invalid("The parameter '%s' cannot be negative.".formatted(name));
    }
    return (int) Math.min(number, Integer.MAX_VALUE);
  }

  public int count(String name, int defaultValue) {
    return optional(name).isPresent() ? count(name) : defaultValue;
  }

  /** Parses true or false, ignoring case. */
  public boolean flag(String name) {
    String text = text(name).strip();
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw RefusedException.invalid(
          "The parameter '%s' must be true or false, not '%s'.".formatted(name, text));
    }
    return Boolean.parseBoolean(text);
  }

  public boolean flag(String name, boolean defaultValue) {
    return optional(name).isPresent() ? flag(name) : defaultValue;
  }
}
