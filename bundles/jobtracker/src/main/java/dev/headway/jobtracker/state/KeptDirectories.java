package dev.headway.jobtracker.state;

import dev.headway.core.run.Status;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.RunStore;
import dev.headway.core.time.Timeline;
import dev.headway.core.worker.Action;
import dev.headway.core.worker.RunKey;
import dev.headway.jobtracker.run.Run;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How long workers keep the directories of runs that have ended, and whether one is still there.
 */
final class KeptDirectories {
  private final RunStore store;
  private final Workers workers;
  private final Timeline timeline;
  private final Duration afterSuccess;
  private final Duration afterFailure;

  KeptDirectories(Tracker.Parts parts, Workers workers, Timeline timeline) {
    this.timeline = timeline;
    this.store = parts.store();
    this.workers = workers;
    this.afterSuccess =
        parts.settings().duration("headway.keep.succeeded.runs", Duration.ofDays(1));
    this.afterFailure = parts.settings().duration("headway.keep.failed.runs", Duration.ofDays(1));
  }

  /** For a run that a worker has a directory of, and that is not live. */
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
      // It ended in this very batch, and the worker will ask again.
      return List.of();
    }
    Action cleanUp =
        new Action.CleanUp(
            run,
            timeLeft(progress.status(), progress.endTime(), now),
            progress.status() == Status.SUCCEEDED);
    // The order that went out when the run ended may have been lost.
    return progress.status() == Status.KILLED
        ? List.of(new Action.KillRun(run), cleanUp)
        : List.of(cleanUp);
  }

  /**
   * Whether the worker has deleted the directory of a run that has ended, or is about to. If it has
   * done so too lately to have said it, it fails the run's next attempt.
   */
  boolean isDeleted(Run run, String worker, long now) {
    return timeLeft(run.top().status(), run.top().endTime(), now).isZero()
        || workers.find(worker).filter(known -> known.lacksDirectoryOf(run)).isPresent();
  }

  /** Counted from the run's end, since a worker asks again after each restart. */
  private Duration timeLeft(Status status, long endTime, long now) {
    Duration left =
        (status == Status.SUCCEEDED ? afterSuccess : afterFailure)
            .minusMillis(timeline.at(now).runningSince(endTime));
    return left.isNegative() ? Duration.ZERO : left;
  }
}
