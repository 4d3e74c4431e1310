package dev.headway.core.project;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A parameter that a flow declares. Its default, if it has one, is the key of the same name in
 * {@link FlowDefinition#config}.
 *
 * @param name the name under which a run is given the value, and under which jobs see it
 * @param type the form that the value must have
 * @param isRequired whether every run must be given a value
 * @param description what the parameter is for, or the empty string
 * @param choices the allowed values of the type {@link Type#CHOICE}. It is empty for other types
 * @param pattern the regular expression that the whole of a {@link Type#STRING} must match, or null
 * @param location where the parameter is declared
 */
public record ParameterDefinition(
    String name,
    Type type,
    boolean isRequired,
    String description,
    List<String> choices,
    @Nullable String pattern,
    Location location) {

  /** The form that a parameter's value must have. Jobs always get the value as text. */
  public enum Type {
    /** Any text, or text that matches the parameter's pattern. */
    STRING,
    /** A whole number, such as {@code -12}. */
    INTEGER,
    /** A decimal number, such as {@code 0.5} or {@code 1e6}. */
    NUMBER,
    /** Either {@code true} or {@code false}. */
    BOOLEAN,
    /** A date in ISO 8601, such as {@code 2026-03-02}. */
    DATE,
    /** A date and a time in ISO 8601, with or without an offset. */
    DATETIME,
    /** One of the parameter's choices. */
    CHOICE,
    /** Any text, which is masked wherever it is shown and encrypted wherever it is stored. */
    SECRET;

    /** Returns the type's name as a flow file writes it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
