package dev.headway.jobtracker.worker;

import dev.headway.core.worker.TaskId;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import dev.headway.internal.worker.TaskSignals;
import dev.headway.jobtracker.run.Run;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What happens on workers, for the tracker to turn into changes of runs. */
public interface WorkerEvents {
  /** Returns the attempt that the task becomes. */
  void started(TaskId task, WorkerState worker);

  void signalled(RunningAttempt attempt, TaskSignals signals);

  /** The worker has resolved the attempt's properties. */
  void prepared(RunningAttempt attempt, AttemptProperties given);

  /** More of the attempt's log has been stored. */
  void logGrew(RunningAttempt attempt, LogPosition end);

  void detailsChanged(RunningAttempt attempt);

  /** The JobTracker gives the attempt up, and ends its log with this line. */
  void logEnded(RunningAttempt attempt, String lastLine);

  void ended(RunningAttempt attempt, Outcome outcome);

  /** The run's worker is gone, and its directory held nothing that a fresh copy would not. */
  void displaced(Run run, String worker);

  /** The run's worker is gone with what its jobs had written, and with these attempts. */
  void stranded(Run run, List<RunningAttempt> attempts, Outcome loss, String reason);

  void reply(CompletableFuture<HeartbeatReply> poll, HeartbeatReply reply);
}
