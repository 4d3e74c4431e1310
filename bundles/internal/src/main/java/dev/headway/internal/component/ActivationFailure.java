package dev.headway.internal.component;

import java.util.regex.Pattern;

/**
 * Describes a component's failed activation, which Declarative Services reports only as the text of
 * a stack trace.
 */
public final class ActivationFailure {
  private static final Pattern CAUSE =
      Pattern.compile("(?m)^(?:Caused by: )?(?:[\\w$]+\\.)+([\\w$]+(?:: .*)?)$");

  private ActivationFailure() {}

  /** Returns the innermost exception's simple name and message. */
  public static String rootCause(String stackTrace) {
    return CAUSE
        .matcher(stackTrace)
        .results()
        .reduce((outer, inner) -> inner)
        .map(cause -> cause.group(1))
        .orElse(stackTrace.lines().findFirst().orElse(""));
  }
}
