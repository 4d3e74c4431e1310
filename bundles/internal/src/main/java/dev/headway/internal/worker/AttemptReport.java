package dev.headway.internal.worker;

import dev.headway.internal.project.AttemptProperties;
import org.jspecify.annotations.Nullable;

/**
 * The state of an attempt on its worker.
 *
 * @param log the next part of the log, which may be empty
 * @param outcome present only when {@code log} is the last part
 * @param properties present with the first part of the log
 * @param waitReason a sentence that says what its launcher is waiting for, such as an image
 */
public record AttemptReport(
    AttemptId attempt,
    Phase phase,
    LogChunk log,
    @Nullable Outcome outcome,
    AttemptDetails details,
    @Nullable TaskSignals signals,
    @Nullable AttemptProperties properties,
    @Nullable String waitReason) {
  /** Creates a report with no task signals, properties or reason for waiting. */
  public AttemptReport(
      AttemptId attempt,
      Phase phase,
      LogChunk log,
      @Nullable Outcome outcome,
      AttemptDetails details) {
    this(attempt, phase, log, outcome, details, null, null, null);
  }

  /** What the worker is doing with the attempt. */
  public enum Phase {
    /** Copying the project into the run's directory. */
    LOCALISING,
    RUNNING,
    /** The worker has received a kill action, and is killing the attempt. */
    KILLING,
    /** Its processes are gone; some of its log may remain to be sent. */
    ENDED
  }
}
