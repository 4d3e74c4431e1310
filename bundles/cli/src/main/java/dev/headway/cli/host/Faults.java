package dev.headway.cli.host;

import dev.headway.core.RefusedException;
import java.sql.SQLTransientConnectionException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts an exception into a sentence. It works on text, which is all that is kept of a failed
 * component.
 */
public final class Faults {
  private static final Pattern EXCEPTION =
      Pattern.compile("(?:Caused by: )?(?:[\\w$]+\\.)+([\\w$]+?)(?:Exception|Error)(?:: (.*))?");
  private static final String REFUSAL = RefusedException.class.getName() + ": ";

  /** The code of a refusal that will pass once the database is back. */
  static final String DATABASE_AWAY = "DATABASE_AWAY";

  private Faults() {}

  /** Takes the stack trace of a component that could not start. */
  static RefusedException refusalOf(String failure) {
    RefusedException refusal = RefusedException.unavailable(describe(failure), null);
    return failure.contains("Caused by: " + SQLTransientConnectionException.class.getName())
        ? refusal.withCode(DATABASE_AWAY)
        : refusal;
  }

  /** Takes an exception's own text, or a whole stack trace. */
  public static String describe(String fault) {
    if (fault.startsWith(REFUSAL)) {
      return fault.substring(REFUSAL.length()).split("\n\tat ", 2)[0];
    }
    return fault
        .lines()
        .filter(line -> line.contains(REFUSAL))
        .map(line -> line.substring(line.indexOf(REFUSAL) + REFUSAL.length()))
        .findFirst()
        .orElseGet(() -> describeRootCause(fault));
  }

  /**
   * The JDK often gives only a path as the message, and leaves the rest to the name of the class.
   */
  private static String describeRootCause(String fault) {
    return fault
        .lines()
        .map(EXCEPTION::matcher)
        .filter(Matcher::matches)
        .reduce((outer, inner) -> inner)
        .map(
            cause -> {
              String kind =
                  cause.group(1).replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
              String message = cause.group(2);
              return message == null
                  ? kind
                  : kind.equals("io") || kind.equals("file system")
                      ? message
                      : message + ": " + kind;
            })
        .orElse(fault);
  }
}
