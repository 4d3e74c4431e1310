package dev.headway.jobtracker.state;

import dev.headway.core.run.Status;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.worker.AttemptDetails;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.LogPosition;
import dev.headway.core.worker.Outcome;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;

/** An attempt that a worker has been given and that has not ended. It holds one slot. */
final class Attempt {
  final AttemptId id;
  final Run run;
  final Job job;
  final WaitingTask task;
  final String worker;
  final String workerBoot;
  final long startTime;
  LogPosition log;
  AttemptDetails details = AttemptDetails.NONE;

  /** Since when its worker's heartbeats have not named it. */
  long missingSince = Long.MAX_VALUE;

  Attempt(
      AttemptId id,
      Run run,
      WaitingTask task,
      String worker,
      String workerBoot,
      long startTime,
      LogPosition log) {
    this.id = id;
    this.run = run;
    this.task = task;
    this.job = run.jobs().get(id.task().job());
    this.worker = worker;
    this.workerBoot = workerBoot;
    this.startTime = startTime;
    this.log = log;
  }

  /** The job's present attempt. Every job is one task, so far. */
  static AttemptId idOf(Run run, Job job) {
    return new AttemptId(new TaskId(run.key(), job.node().index(), 0), job.attempt());
  }

  AttemptRecord running() {
    return new AttemptRecord(
        id, worker, workerBoot, Status.RUNNING, startTime, -1, null, log, details);
  }

  AttemptRecord ended(Outcome outcome, long now) {
    Status status =
        switch (outcome.kind()) {
          case SUCCEEDED -> Status.SUCCEEDED;
          case FAILED, LOST -> Status.FAILED;
          case KILLED -> Status.KILLED;
        };
    return new AttemptRecord(
        id, worker, workerBoot, status, startTime, now, outcome.exitCode(), log, details);
  }
}
