package dev.headway.jobtracker.deferral;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.run.Status;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.commit.EventBatch;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.lifecycle.RunLifecycle;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.DeferredJob;
import dev.headway.jobtracker.run.DeferredJobs;
import dev.headway.jobtracker.run.FailurePolicy;
import dev.headway.jobtracker.run.Transition;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Stores the changes of deferred attempts, writes their logs, and passes their ends to the state
 * machine of their runs.
 */
public record DeferredAttempts(
    EventBatch batch, DeferredJobs jobs, RunLifecycle lifecycle, JobProperties properties) {
  /** Applies another thread's result to a job, unless the job has stopped waiting meanwhile. */
  void ifWaiting(AttemptId attempt, Consumer<DeferredJob> action) {
    jobs.findWaiting(attempt).ifPresent(job -> RunFault.guard(job.run(), () -> action.accept(job)));
  }

  /** Does the same, unless the job has been prepared already. */
  void ifUnprepared(AttemptId attempt, Consumer<DeferredJob> action) {
    ifWaiting(
        attempt,
        job -> {
          if (job.needsPreparation()) {
            action.accept(job);
          }
        });
  }

  void update(DeferredJob job, DeferredWork changed) {
    batch.changes().save(jobs.update(job, changed));
  }

  void log(DeferredJob job, LogLine.Level level, String text) {
    batch.changes().appendLog(job.run(), job.id(), new LogLine(level, text), batch.now());
  }

  /** Tells clients what the job now waits for. */
  void publishWait(DeferredJob job) {
    batch.changes().waitChanged(job.run(), job.job(), DeferralReasons.waiting(job));
  }

  /** Does the same, and also writes it to the job's log. */
  void logWait(DeferredJob job) {
    log(job, LogLine.Level.INFO, DeferralReasons.waiting(job));
    publishWait(job);
  }

  void end(DeferredJob job, Outcome outcome) {
    end(job, outcome, UnaryOperator.identity());
  }

  void end(DeferredJob job, Outcome outcome, UnaryOperator<FailurePolicy> adjust) {
    close(job, outcome);
    lifecycle.apply(
        job.run(),
        Transition.finish(
            job.run(),
            job.job(),
            outcome,
            () -> adjust.apply(properties.failurePolicy(job.run(), job.job(), batch.now())),
            batch.now()));
  }

  /** Ends the attempt, and leaves its job as it is. */
  void close(DeferredJob job, Outcome outcome) {
    jobs.remove(job);
    AttemptRecord ended = job.record().ended(outcome.status(), batch.now());
    batch.changes().save(ended);
    job.job().recordAttemptEnd(ended);
    log(
        job,
        outcome.status() == Status.SUCCEEDED ? LogLine.Level.DEBUG : LogLine.Level.ERROR,
        requireNonNullElse(outcome.reason(), "The wait is over."));
  }
}
