package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.graph.RunGraph;
import org.jspecify.annotations.Nullable;

/**
 * Records which worker has a run's directory, and whether that directory holds the results of jobs.
 */
public final class RunPlacement {
  private @Nullable String worker;
  private long directorySince = JobState.UNSET;
  private long firstSuccessTime = JobState.UNSET;

  RunPlacement() {}

  void restore(StoredRun stored, RunGraph graph) {
    worker = stored.run().progress().worker();
    directorySince = stored.run().progress().directorySince();
    for (AttemptRecord attempt : stored.attempts()) {
      if (attempt.status() == Status.SUCCEEDED) {
        graph.at(attempt.id().task().job()).ifPresent(node -> recordSuccess(node, attempt));
      }
    }
  }

  void takeOver(RunPlacement predecessor) {
    worker = predecessor.worker;
    firstSuccessTime = predecessor.firstSuccessTime;
  }

  /**
   * Returns the worker. Null until the first job starts, after the worker is lost, and for a run
   * whose jobs spread across workers.
   */
  public @Nullable String worker() {
    return worker;
  }

  public void placeOn(String workerId) {
    worker = workerId;
  }

  /**
   * Records that the directory is gone. The run gets a new one on whichever worker starts its next
   * job.
   */
  public void directoryLost(long now) {
    worker = null;
    directorySince = now;
    firstSuccessTime = JobState.UNSET;
  }

  /** Returns when the run last lost its directory, or -1 if it never has. */
  public long directorySince() {
    return directorySince;
  }

  public void recordSuccess(Node job, AttemptRecord attempt) {
    if (job.startsProcesses()
        && attempt.deferred() == null
        && attempt.worker().equals(worker)
        && attempt.startTime() >= directorySince
        && (!holdsResults() || attempt.endTime() < firstSuccessTime)) {
      firstSuccessTime = attempt.endTime();
    }
  }

  /**
   * Returns whether a job has succeeded in the current directory, in which case a fresh directory
   * cannot replace it.
   */
  public boolean holdsResults() {
    return firstSuccessTime != JobState.UNSET;
  }

  /** Whether the directory certainly existed before that time. */
  public boolean existedBefore(long time) {
    return holdsResults() && firstSuccessTime < time;
  }
}
