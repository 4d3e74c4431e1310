package dev.headway.jobtracker.heartbeat;

import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.worker.Action;
import dev.headway.jobtracker.lifecycle.TrackerServices;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.worker.WorkerRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Decides how long workers keep the directories of ended runs, and whether a directory still
 * exists.
 */
public final class RunDirectoryRetention {
  private final RunStore store;
  private final WorkerRegistry workers;
  private final Timeline timeline;
  private final Duration afterSuccess;
  private final Duration afterFailure;

  public RunDirectoryRetention(
      TrackerServices services, WorkerRegistry workers, Timeline timeline) {
    this.timeline = timeline;
    this.store = services.store();
    this.workers = workers;
    this.afterSuccess = WorkerSettings.KEEP_SUCCEEDED_RUNS.from(services.settings());
    this.afterFailure = WorkerSettings.KEEP_FAILED_RUNS.from(services.settings());
  }

  /**
   * Returns the clean-up actions for a run that is not live and whose directory a worker reports.
   * Any thread may call this.
   */
  List<Action> cleanUp(RunKey run, long now) {
    Optional<RunRecord.Progress> stored =
        store
            .run(run.id())
            .filter(found -> found.submission().key().equals(run))
            .map(RunRecord::progress);
    if (stored.isEmpty()) {
      return List.of(new Action.CleanUp(run, Duration.ZERO, true));
    }
    RunRecord.Progress progress = stored.get();
    if (!progress.status().isFinal()) {
      // The run has been reopened since. The worker will report it again.
      return List.of();
    }
    Action cleanUp =
        new Action.CleanUp(
            run,
            timeLeft(progress.status(), progress.endTime(), now),
            progress.status() == Status.SUCCEEDED);
    // Repeat the KillRun action, because the one sent when the run ended may have been lost.
    return progress.status() == Status.KILLED
        ? List.of(new Action.KillRun(run), cleanUp)
        : List.of(cleanUp);
  }

  /**
   * Returns whether the worker has deleted the directory of an ended run, or is about to. If the
   * worker deleted it too recently to have reported that, the worker fails the run's next attempt.
   */
  public boolean isDeleted(Run run, String worker, long now) {
    return timeLeft(run.top().status(), run.top().endTime(), now).isZero()
        || workers.find(worker).filter(known -> known.lacksDirectoryOf(run)).isPresent();
  }

  /**
   * Returns the remaining retention time. It is counted from the run's end, because a worker
   * reports the directory again after each restart.
   */
  private Duration timeLeft(Status status, long endTime, long now) {
    Duration left =
        (status == Status.SUCCEEDED ? afterSuccess : afterFailure)
            .minusMillis(timeline.at(now).runningSince(endTime));
    return left.isNegative() ? Duration.ZERO : left;
  }
}
