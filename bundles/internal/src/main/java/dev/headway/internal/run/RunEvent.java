package dev.headway.internal.run;

import dev.headway.core.run.Status;
import org.jspecify.annotations.Nullable;

/** A stored change to a run. */
public sealed interface RunEvent {
  long runId();

  /** A job has a new status. */
  record JobChanged(
      long runId, String nestedId, Status status, int attempt, @Nullable String reason)
      implements RunEvent {}

  /**
   * The JobTracker has deferred jobs for which other threads may have work to do, such as checking
   * a condition.
   */
  record JobDeferred(long runId) implements RunEvent {}

  /** There is more to read in the log of an attempt. */
  record LogGrew(long runId, String nestedId, int attempt) implements RunEvent {}

  /** There is more to read in the log of a task of a plan. */
  record TaskLogGrew(long runId) implements RunEvent {}

  /**
   * An attempt at a task of a plan has ended.
   *
   * @param name as in "map 3"
   * @param isWatched whether the planner of the task's plan watches how the plan ends
   */
  record TaskEnded(
      long runId,
      String nestedId,
      int task,
      int attempt,
      String name,
      Status status,
      @Nullable String reason,
      boolean isWatched)
      implements RunEvent {}

  /**
   * The run has a new status. A final status is the run's last event, unless a user retries the
   * run.
   */
  record RunChanged(long runId, Status status) implements RunEvent {}
}
