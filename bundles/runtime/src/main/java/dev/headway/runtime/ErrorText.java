package dev.headway.runtime;

import dev.headway.core.RefusedException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Describes an exception in a sentence for the user. */
public final class ErrorText {
  /** A chain of causes can be circular. */
  private static final int MAX_CAUSES = 100;

  private ErrorText() {}

  /** The message of the outermost refusal, or else a description of the root cause. */
  public static String describe(Throwable error) {
    List<Throwable> causes = causesOf(error);
    return causes.stream()
        .filter(RefusedException.class::isInstance)
        .map(refusal -> String.valueOf(refusal.getMessage()))
        .findFirst()
        .orElseGet(() -> describeAlone(causes.get(causes.size() - 1)));
  }

  /** The exception itself, and then each of its causes. */
  static List<Throwable> causesOf(Throwable error) {
    return Stream.iterate(error, cause -> cause != null, Throwable::getCause)
        .limit(MAX_CAUSES)
        .toList();
  }

  /**
   * The JDK often gives only a path as the message, and leaves the rest to the name of the class.
   */
  private static String describeAlone(Throwable error) {
    String kind =
        error
            .getClass()
            .getSimpleName()
            .replaceFirst("(?<=.)(Exception|Error)$", "")
            .replaceAll("(?<=[a-z])(?=[A-Z])", " ")
            .toLowerCase(Locale.ROOT);
    String message = error.getMessage();
    if (message == null) {
      return kind;
    }
    String firstLine = message.lines().findFirst().orElse("");
    return kind.equals("io") || kind.equals("file system") ? firstLine : firstLine + ": " + kind;
  }
}
