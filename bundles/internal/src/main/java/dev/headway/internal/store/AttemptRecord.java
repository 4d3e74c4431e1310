package dev.headway.internal.store;

import dev.headway.core.run.Status;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.WorkerIdentity;
import org.jspecify.annotations.Nullable;

/**
 * A stored attempt. It exists from the moment that the attempt is assigned to a worker.
 *
 * @param workerBoot {@link WorkerIdentity#boot} at that moment
 * @param version the project version. It is 0 for a task of a plan, and if it was not recorded
 * @param log how much of its log is stored
 * @param deferred what the JobTracker waits for, or waited for, if the worker has handed the
 *     attempt over
 */
public record AttemptRecord(
    AttemptId id,
    int version,
    String worker,
    String workerBoot,
    Status status,
    long startTime,
    long endTime,
    @Nullable Integer exitCode,
    LogPosition log,
    AttemptDetails details,
    TaskFacts facts,
    @Nullable DeferredWork deferred) {
  /** Creates the record of an attempt that has not been deferred. */
  public AttemptRecord(
      AttemptId id,
      int version,
      String worker,
      String workerBoot,
      Status status,
      long startTime,
      long endTime,
      @Nullable Integer exitCode,
      LogPosition log,
      AttemptDetails details,
      TaskFacts facts) {
    this(
        id,
        version,
        worker,
        workerBoot,
        status,
        startTime,
        endTime,
        exitCode,
        log,
        details,
        facts,
        null);
  }

  /** Creates a record with no project version and no task facts. */
  public AttemptRecord(
      AttemptId id,
      String worker,
      String workerBoot,
      Status status,
      long startTime,
      long endTime,
      @Nullable Integer exitCode,
      LogPosition log,
      AttemptDetails details) {
    this(
        id,
        0,
        worker,
        workerBoot,
        status,
        startTime,
        endTime,
        exitCode,
        log,
        details,
        TaskFacts.NONE);
  }

  public AttemptRecord with(TaskFacts changed) {
    return new AttemptRecord(
        id,
        version,
        worker,
        workerBoot,
        status,
        startTime,
        endTime,
        exitCode,
        log,
        details,
        changed,
        deferred);
  }

  public AttemptRecord with(DeferredWork work) {
    return new AttemptRecord(
        id,
        version,
        worker,
        workerBoot,
        status,
        startTime,
        endTime,
        exitCode,
        log,
        details,
        facts,
        work);
  }

  /** Returns the record of this attempt after it has ended with no exit code. */
  public AttemptRecord ended(Status last, long time) {
    return new AttemptRecord(
        id,
        version,
        worker,
        workerBoot,
        last,
        startTime,
        time,
        null,
        log,
        details,
        facts,
        deferred);
  }
}
