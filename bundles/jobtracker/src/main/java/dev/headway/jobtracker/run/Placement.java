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
public final class Placement {
  private @Nullable String worker;
  private long since = Job.UNSET;
  private long firstSuccessTime = Job.UNSET;

  Placement() {}

  void restore(StoredRun stored, RunGraph graph) {
    worker = stored.run().progress().worker();
    since = stored.run().progress().directorySince();
    for (AttemptRecord attempt : stored.attempts()) {
      if (attempt.status() == Status.SUCCEEDED) {
        graph.at(attempt.id().task().job()).ifPresent(node -> noteSuccess(node, attempt));
      }
    }
  }

  void takeOver(Placement predecessor) {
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
  public void lose(long now) {
    worker = null;
    since = now;
    firstSuccessTime = Job.UNSET;
  }

  /** Returns when the run last lost its directory, or -1 if it never has. */
  public long since() {
    return since;
  }

  public void noteSuccess(Node job, AttemptRecord attempt) {
    if (job.startsProcesses()
        && attempt.worker().equals(worker)
        && attempt.startTime() >= since
        && (!holdsResults() || attempt.endTime() < firstSuccessTime)) {
      firstSuccessTime = attempt.endTime();
    }
  }

  /**
   * Returns whether a job has succeeded in the current directory, in which case a fresh directory
   * cannot replace it.
   */
  public boolean holdsResults() {
    return firstSuccessTime != Job.UNSET;
  }

  /** Whether the directory certainly existed before that time. */
  public boolean existedBefore(long time) {
    return holdsResults() && firstSuccessTime < time;
  }
}
