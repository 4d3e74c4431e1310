package dev.headway.triggers.condition;

import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in types of condition, each with its required parameter and its optional one. */
enum BuiltInCondition {
  FLOW("flow", "project"),
  FILE("path", null),
  EVENT("name", "match"),
  KAFKA("topic", "match");

  final String required;
  private final @Nullable String optional;

  BuiltInCondition(String required, @Nullable String optional) {
    this.required = required;
    this.optional = optional;
  }

  static Optional<BuiltInCondition> of(String type) {
    return Stream.of(values()).filter(any -> any.type().equals(type)).findFirst();
  }

  String type() {
    return name().toLowerCase(Locale.ROOT);
  }

  List<String> parameters() {
    return optional == null ? List.of(required) : List.of(required, optional);
  }

  /** Returns why a parameter's value, after substitution, could never be satisfied. */
  Optional<String> validate(String key, String value) {
    if (value.isBlank() && !key.equals("match")) {
      return Optional.of("The parameter '%s' is empty.".formatted(key));
    }
    if (this == KAFKA && key.equals(required) && !value.matches("[\\w.-]{1,249}")) {
      return Optional.of(
          "'%s' cannot be a Kafka topic, whose name has only letters, digits, '_', '.' and '-'."
              .formatted(value));
    }
    try {
      if (key.equals("match")) {
        Pattern.compile(value);
      } else if (this == FILE && !value.startsWith("/")) {
        return Optional.of(
            "The 'path' of a file to wait for must start with a slash, not be '%s'."
                .formatted(value));
      } else if (this == FILE) {
        Path.of(value).forEach(part -> FileSystems.getDefault().getPathMatcher("glob:" + part));
      }
      return Optional.empty();
    } catch (PatternSyntaxException e) {
      return Optional.of(
          "'%s' is not a %s: %s."
              .formatted(key, this == FILE ? "glob" : "regular expression", e.getDescription()));
    } catch (InvalidPathException e) {
      return Optional.of("'path' is not a path: %s.".formatted(e.getReason()));
    }
  }
}
