package dev.headway.jobtracker.state;

import static java.util.Objects.requireNonNull;

import dev.headway.core.run.AttemptProperties;
import dev.headway.core.run.Status;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.task.Signals;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.core.worker.LogChunk;
import dev.headway.core.worker.LogPosition;
import dev.headway.core.worker.Outcome;
import dev.headway.core.worker.TaskId;
import dev.headway.core.worker.WorkerIdentity;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.FailurePolicy;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Transition;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Turns what happens on workers into transitions of runs. */
record WorkerNews(
    Tracker tracker,
    LiveRuns runs,
    Workers workers,
    WaitingJobs waiting,
    Plans plans,
    Demands demands,
    Suspects suspects,
    JobProperties properties)
    implements WorkerEvents {
  @Override
  public void started(TaskId task, Worker holder) {
    WorkerIdentity worker = requireNonNull(holder.latest).worker();
    if (task.task() > 0) {
      plans.start(task, worker, tracker.now());
      return;
    }
    Run run = runs.find(task.run()).orElseThrow();
    Job job = run.job(task);
    boolean placesRun = run.worker() == null && !run.terms().isSpread();
    if (placesRun) {
      run.placement().placeOn(worker.id());
      waiting.moved(run);
    }
    tracker.apply(run, Transition.start(run, job, tracker.now()));
    if (tracker.rules().isCluster()) {
      tracker.transaction().log(run, RunLog.placed(job, worker.id()));
    }
    Attempt attempt =
        new Attempt(
            Attempt.idOf(run, job),
            run,
            demands.task(run, job),
            worker.id(),
            worker.boot(),
            tracker.now(),
            LogPosition.START);
    attempt.isInstant = !placesRun && holder.isInstant(attempt.task.needs());
    tracker.transaction().save(attempt.running());
    workers.add(holder, attempt);
  }

  @Override
  public void signalled(Attempt attempt, Signals signals) {
    plans.signalled(attempt, signals, tracker.now());
  }

  @Override
  public void prepared(Attempt attempt, AttemptProperties given) {
    tracker.transaction().save(attempt.id, given);
  }

  @Override
  public void logged(Attempt attempt, LogChunk chunk) {
    if (!chunk.text().isEmpty()) {
      tracker.transaction().append(attempt, chunk.text());
    }
    attempt.log = chunk.to();
    if (attempt.part == null) {
      tracker.transaction().save(attempt.running());
    } else {
      plans.attempts().changed(attempt);
    }
  }

  @Override
  public void ended(Attempt attempt, Outcome outcome) {
    Run run = attempt.run;
    plans.abandon(attempt, tracker.now());
    waiting.noteChange();
    if (attempt.part != null) {
      plans.attempts().ended(attempt, properties.withoutSecrets(run, outcome), tracker.now());
      return;
    }
    AttemptRecord record = attempt.ended(outcome, tracker.now());
    tracker.transaction().save(record);
    attempt.job.noteEnd(record);
    if (record.status() == Status.SUCCEEDED) {
      run.placement().noteSuccess(attempt.job.node(), record);
    }
    suspects.ended(attempt, outcome, tracker.now());
    tracker.apply(
        run,
        Transition.finish(
            run,
            attempt.job,
            properties.withoutSecrets(run, outcome),
            () -> policyAfter(attempt),
            tracker.now()));
  }

  /** One from before a restore is lost only once an admin has chosen to run it again. */
  private FailurePolicy policyAfter(Attempt attempt) {
    FailurePolicy policy = properties.failurePolicy(attempt.run, attempt.job, tracker.now());
    return attempt.workerBoot.isEmpty()
        ? new FailurePolicy(
            policy.retries(), policy.backoffMillis(), policy.succeedOnFailure(), true)
        : policy;
  }

  @Override
  public void displaced(Run run, String worker) {
    run.placement().lose(tracker.now());
    waiting.moved(run);
    tracker
        .transaction()
        .warn(run, "Worker " + worker + " was lost. The run gets a new copy of its project.");
  }

  @Override
  public void stranded(Run run, List<Attempt> attempts, Outcome loss, String reason) {
    for (Attempt attempt : attempts) {
      plans.abandon(attempt, tracker.now());
      AttemptRecord record = attempt.ended(loss, tracker.now());
      tracker.transaction().save(record);
      attempt.job.noteEnd(record);
    }
    waiting.noteChange();
    run.placement().lose(tracker.now());
    tracker.apply(run, Transition.strand(run, loss, reason, tracker.now()));
  }

  @Override
  public void reply(CompletableFuture<HeartbeatReply> poll, HeartbeatReply reply) {
    tracker.transaction().reply(poll, reply);
  }
}
