package dev.headway.jobtracker.worker;

import dev.headway.core.scheduling.WaitingTask;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import dev.headway.internal.worker.TaskSignals;
import dev.headway.jobtracker.run.Run;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Events on workers, which the JobTracker turns into changes to runs. */
public interface WorkerEvents {
  /**
   * A task has been assigned to the worker, and becomes a running attempt. Returns false if the
   * attempt had nothing to do, and has already ended.
   */
  boolean started(WaitingTask task, WorkerState worker);

  void signalled(RunningAttempt attempt, TaskSignals signals);

  /** The worker has resolved the attempt's properties. */
  void propertiesResolved(RunningAttempt attempt, AttemptProperties given);

  /** More of the attempt's log has been stored. */
  void logGrew(RunningAttempt attempt, LogPosition end);

  /** The attempt's last output has arrived, and is to be stored with its end. */
  void lastOutput(RunningAttempt attempt, LogChunk chunk);

  void detailsChanged(RunningAttempt attempt);

  /** The JobTracker has declared the attempt lost, and ends its log with this line. */
  void logEnded(RunningAttempt attempt, String lastLine);

  void ended(RunningAttempt attempt, Outcome outcome);

  /** The run's worker is gone, but a fresh copy of the project can replace the run's directory. */
  void runDisplaced(Run run, String worker);

  /**
   * The run's worker is gone, along with these attempts and the files that the run's jobs had
   * written.
   */
  void runDirectoryLost(Run run, List<RunningAttempt> attempts, Outcome loss, String reason);

  default void reply(CompletableFuture<HeartbeatReply> poll, HeartbeatReply reply) {
    replyLater(poll, () -> reply);
  }

  /** Answers with a reply that is built after the commit, on another thread. */
  void replyLater(CompletableFuture<HeartbeatReply> poll, Supplier<HeartbeatReply> reply);
}
