package dev.headway.jobtracker.run;

import static java.util.Objects.requireNonNull;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.DeferredWork;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job whose attempt its worker has handed over to the JobTracker. */
public final class DeferredJob {
  private final Run run;
  private final JobState job;
  private AttemptRecord record;

  /** When its wait is over, or {@link Long#MAX_VALUE} if it does not wait for a time. */
  private final long wakeTime;

  /** When its timeout expires, or {@link Long#MAX_VALUE} if it has none. */
  private final long deadline;

  /**
   * What its condition lacked at the last check. It is not stored, so it is null after a restart.
   */
  private @Nullable String missing;

  public DeferredJob(Run run, AttemptRecord record, long now) {
    this.run = run;
    this.job = run.job(record.id().task());
    this.record = record;
    // The attempt's start as today's clock would show it, so that a step of the clock does not
    // change a duration.
    long start = now - run.timeSince(record.startTime(), now);
    DeferredWork work = work();
    this.wakeTime =
        work.delay() != null
            ? start + work.delay().millis()
            : work.until() != null ? work.until().time() : Long.MAX_VALUE;
    this.deadline = work.timeoutMillis() > 0 ? start + work.timeoutMillis() : Long.MAX_VALUE;
  }

  public Run run() {
    return run;
  }

  public JobState job() {
    return job;
  }

  public AttemptId id() {
    return record.id();
  }

  public AttemptRecord record() {
    return record;
  }

  public DeferredWork work() {
    return requireNonNull(record.deferred());
  }

  /** Returns the changed record, which the caller must store. */
  public AttemptRecord update(DeferredWork changed) {
    record = record.with(changed);
    return record;
  }

  public long wakeTime() {
    return wakeTime;
  }

  public long deadline() {
    return deadline;
  }

  long nextTime() {
    return Math.min(wakeTime, deadline);
  }

  public Optional<String> missing() {
    return Optional.ofNullable(missing);
  }

  public void setMissing(String text) {
    missing = text;
  }

  /**
   * Returns false once something else has ended the attempt, such as the loss of the run's
   * directory.
   */
  public boolean isCurrent() {
    return job.attempt == record.id().number()
        && (job.status == Status.RUNNING || job.status == Status.KILLING);
  }

  /** Returns whether approvers have yet to be notified, or a run has yet to be started. */
  public boolean needsPreparation() {
    DeferredWork work = work();
    return (work.approval() != null && !work.isAnnounced())
        || (work.call() != null && work.calledRun() < 0);
  }
}
