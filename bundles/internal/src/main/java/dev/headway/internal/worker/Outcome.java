package dev.headway.internal.worker;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended.
 *
 * @param exitCode the exit code of its last process, if one ran to its end
 * @param reason one sentence, unless it succeeded
 * @param outputs what a successful attempt passes to its children
 */
public record Outcome(
    Kind kind, @Nullable Integer exitCode, @Nullable String reason, Map<String, String> outputs) {
  /** The ways in which an attempt can end. */
  public enum Kind {
    SUCCEEDED,
    /** It could not start, exited with a code other than 0, or ran out of time. */
    FAILED,
    KILLED,
    /** It is not known how the attempt ended. */
    LOST
  }

  public static Outcome succeeded(@Nullable Integer exitCode, Map<String, String> outputs) {
    return new Outcome(Kind.SUCCEEDED, exitCode, null, outputs);
  }

  public static Outcome failed(@Nullable Integer exitCode, String reason) {
    return new Outcome(Kind.FAILED, exitCode, reason, Map.of());
  }

  public static Outcome killed(String reason) {
    return new Outcome(Kind.KILLED, null, reason, Map.of());
  }

  public static Outcome lost(String reason) {
    return new Outcome(Kind.LOST, null, reason, Map.of());
  }
}
