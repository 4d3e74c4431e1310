package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.graph.RunGraph;
import org.jspecify.annotations.Nullable;

/** Which worker has a run's directory, and since when jobs have worked in it. */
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

  /** Null until the first job starts, once the worker is lost, and for a run that spreads. */
  public @Nullable String worker() {
    return worker;
  }

  public void placeOn(String workerId) {
    worker = workerId;
  }

  /** The directory is gone. The run gets a new one, on whichever worker starts its next job. */
  public void lose(long now) {
    worker = null;
    since = now;
    firstSuccessTime = Job.UNSET;
  }

  /** When the run last lost its directory, or -1. */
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

  /** Whether a job has succeeded in the present directory, so that a new one would not do. */
  public boolean holdsResults() {
    return firstSuccessTime != Job.UNSET;
  }

  /** Whether the directory certainly existed before that time. */
  public boolean existedBefore(long time) {
    return holdsResults() && firstSuccessTime < time;
  }
}
