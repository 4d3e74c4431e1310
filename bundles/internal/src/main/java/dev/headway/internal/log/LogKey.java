package dev.headway.internal.log;

import dev.headway.internal.worker.AttemptId;

/**
 * Identifies a log. The run's own log is that of its top flow, which has position 0 in the graph.
 */
public record LogKey(long runId, int job, int task, int attempt) {
  public static LogKey ofRun(long runId) {
    return new LogKey(runId, 0, 0, 0);
  }

  public static LogKey of(AttemptId attempt) {
    return new LogKey(
        attempt.run().id(), attempt.task().job(), attempt.task().task(), attempt.number());
  }
}
