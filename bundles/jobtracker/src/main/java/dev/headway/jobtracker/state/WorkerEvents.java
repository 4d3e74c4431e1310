package dev.headway.jobtracker.state;

import dev.headway.core.run.AttemptProperties;
import dev.headway.core.task.Signals;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.core.worker.LogChunk;
import dev.headway.core.worker.Outcome;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.run.Run;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What happens on workers, for the tracker to turn into changes of runs. */
interface WorkerEvents {
  /** Returns the attempt that the task becomes. */
  void started(TaskId task, Worker worker);

  void signalled(Attempt attempt, Signals signals);

  /** The worker has resolved the attempt's properties. */
  void prepared(Attempt attempt, AttemptProperties given);

  void logged(Attempt attempt, LogChunk chunk);

  void ended(Attempt attempt, Outcome outcome);

  /** The run's worker is gone, and its directory held nothing that a fresh copy would not. */
  void displaced(Run run, String worker);

  /** The run's worker is gone with what its jobs had written, and with these attempts. */
  void stranded(Run run, List<Attempt> attempts, Outcome loss, String reason);

  void reply(CompletableFuture<HeartbeatReply> poll, HeartbeatReply reply);
}
