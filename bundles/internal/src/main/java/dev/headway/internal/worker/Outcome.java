package dev.headway.internal.worker;

import dev.headway.core.run.Status;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended.
 *
 * @param exitCode the exit code of its last process, if one ran to its end
 * @param reason one sentence. A success has one only if a person decided it
 * @param outputs what a successful attempt passes to its children
 * @param deferred what the JobTracker is to wait for, if the kind is DEFERRED
 */
public record Outcome(
    Kind kind,
    @Nullable Integer exitCode,
    @Nullable String reason,
    Map<String, String> outputs,
    @Nullable DeferredWork deferred) {
  /** The ways in which an attempt can end. */
  public enum Kind {
    SUCCEEDED,
    /** It could not start, exited with a code other than 0, or ran out of time. */
    FAILED,
    KILLED,
    /** It is not known how the attempt ended. */
    LOST,
    /** The worker's part has ended, and the attempt goes on in the JobTracker. */
    DEFERRED
  }

  public Outcome(
      Kind kind, @Nullable Integer exitCode, @Nullable String reason, Map<String, String> outputs) {
    this(kind, exitCode, reason, outputs, null);
  }

  public static Outcome deferred(DeferredWork work) {
    return new Outcome(Kind.DEFERRED, null, null, Map.of(), work);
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

  /** Returns the status that the attempt has with this outcome. */
  public Status status() {
    return switch (kind) {
      case SUCCEEDED -> Status.SUCCEEDED;
      case FAILED, LOST -> Status.FAILED;
      case KILLED -> Status.KILLED;
      case DEFERRED -> Status.RUNNING;
    };
  }
}
