package dev.headway.jobtracker.control;

import dev.headway.core.RefusedException;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.commit.EventBatch;
import dev.headway.jobtracker.commit.RunLogLines;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.heartbeat.LossDetector;
import dev.headway.jobtracker.heartbeat.RunDirectoryRetention;
import dev.headway.jobtracker.lifecycle.FlowRetries;
import dev.headway.jobtracker.lifecycle.RunAdmission;
import dev.headway.jobtracker.lifecycle.RunLifecycle;
import dev.headway.jobtracker.lifecycle.RunQueue;
import dev.headway.jobtracker.lifecycle.TrackerServices;
import dev.headway.jobtracker.run.ControlApplier;
import dev.headway.jobtracker.run.Effect;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.MissingFilesCheck;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Transition;
import dev.headway.jobtracker.run.VersionChange;
import dev.headway.jobtracker.worker.WorkerRegistry;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Executes users' controls (such as pause, cancel and retry) on live runs and on ended runs.
 *
 * @param startTime when the JobTracker's state was last built
 */
public record ControlHandler(
    EventBatch batch,
    Supplier<ClusterRules> rules,
    RunLifecycle lifecycle,
    TrackerServices services,
    RunAdmission admission,
    LiveRuns runs,
    RunQueue queue,
    WorkerRegistry workers,
    LossDetector lossDetector,
    RunDirectoryRetention directoryRetention,
    long startTime) {

  public void control(ControlRequest request, RunControl control) {
    execute(
        request,
        control == RunControl.RETRY,
        controls -> controls.apply(control),
        RunLogLines.controlRequested(request.user(), control));
  }

  public void control(ControlRequest request, String nestedId, JobControl control) {
    execute(
        request,
        control != JobControl.KILL,
        controls -> controls.apply(nestedId, control),
        RunLogLines.controlRequested(request.user(), control, nestedId));
  }

  /**
   * Applies a control. An ended run is loaded from the store, and becomes live again only after the
   * control has changed it.
   */
  private void execute(
      ControlRequest request,
      boolean mayContinue,
      Function<ControlApplier, List<Effect>> control,
      LogLine asked) {
    Optional<Run> inMemory =
        runs.find(request.runId()).or(() -> batch.changes().find(request.runId()));
    Optional<VersionChange> change =
        request.latest().flatMap(latest -> versionChange(request.runId(), inMemory, latest));
    Run run =
        change.map(VersionChange::run).or(() -> inMemory).orElseGet(() -> load(request.runId()));
    boolean reopens = mayContinue && run.top().status().isFinal();
    if (reopens) {
      admission.refuseIfBlocked(run.graph(), run.policy(), run.submission().user());
      queue.checkRoomFor(run);
    }
    Optional<String> loss = reopens ? directoryLossReason(run) : Optional.empty();
    MissingFilesCheck missing =
        new MissingFilesCheck(
            loss.isPresent() ? Long.MAX_VALUE : run.placement().directorySince(),
            request.missingFiles());
    Function<Run, List<Effect>> apply =
        target ->
            control.apply(new ControlApplier(target, request.user(), batch.now(), missing, change));
    if (mayContinue && inMemory.isPresent() && missing.lostBefore() >= 0) {
      // Try the control on a copy first. Missing files are detected halfway through a control, and
      // a refusal must leave the run unchanged.
      var unused = apply.apply(run.copy());
    }
    List<Effect> effects = apply.apply(run);
    if (!effects.isEmpty()) {
      batch.changes().log(run, asked);
    }
    if (reopens) {
      reopen(run, loss);
    }
    if (mayContinue) {
      logVersion(run, change.isPresent());
    }
    lifecycle.apply(run, effects);
    runs.all().stream()
        .filter(other -> other.submission().lineage().follows() == run.key().id())
        .toList()
        .forEach(this::requeue);
  }

  /**
   * Prepares the move of a run to the latest version. Empty if the run already uses that version.
   */
  private Optional<VersionChange> versionChange(
      long runId, Optional<Run> inMemory, RunGraph latest) {
    if (inMemory.isPresent()) {
      if (inMemory.get().submission().version() >= latest.version().version()) {
        return Optional.empty();
      }
      throw RefusedException.conflict(
          "Run %d has not ended, so it cannot move to a newer version. Wait for it, or kill it."
              .formatted(runId));
    }
    StoredRun stored = stored(runId);
    RunRecord.Submission submission = stored.run().submission();
    if (submission.version() >= latest.version().version()) {
      return Optional.empty();
    }
    RunGraph before = services.graphs().apply(submission);
    services.properties().checkVersionChange(before, latest, submission.options());
    return Optional.of(new VersionChange(stored, before, latest));
  }

  private Run load(long runId) {
    StoredRun stored = stored(runId);
    return Run.restore(stored, services.graphs().apply(stored.run().submission()));
  }

  private StoredRun stored(long runId) {
    return services.store().load(runId, -1).orElseThrow(() -> LiveRuns.noSuchRun(runId));
  }

  private void reopen(Run run, Optional<String> loss) {
    FlowRetries.inheritFromEarlierRuns(run, services);
    lifecycle.track(run);
    String worker = run.worker();
    if (loss.isPresent()) {
      run.placement().directoryLost(batch.now());
      if (worker != null) {
        batch.changes().warn(run, loss.get() + " The run gets a new copy of its project.");
      }
    } else if (worker != null) {
      workers.register(worker, startTime);
    }
  }

  private void logVersion(Run run, boolean hasMoved) {
    int latest = services.projectState().latestVersion(run.submission().projectId());
    if (hasMoved) {
      batch.changes().versionChanged(run);
      batch.changes().log(run, RunLogLines.versionChanged(run));
    } else if (latest > run.submission().version()) {
      batch.changes().log(run, RunLogLines.staysOnOldVersion(run, latest));
    }
  }

  /** Returns why an ended run cannot reuse its directory, or empty if it can. */
  private Optional<String> directoryLossReason(Run run) {
    String worker = run.worker();
    if (worker == null) {
      return Optional.of("No worker has the run's directory.")
          .filter(any -> !run.policy().isSpread());
    }
    ClusterRules.Standing standing = rules.get().standing(worker);
    // Soon after the JobTracker starts, a healthy worker may not have reported yet.
    boolean isKnown =
        workers.find(worker).isPresent() || lossDetector.isWithinExpiry(startTime, batch.now());
    if (standing == ClusterRules.Standing.DECOMMISSIONED || !isKnown) {
      return Optional.of("Worker " + worker + " is gone with the run's directory.");
    }
    if (standing == ClusterRules.Standing.DRAINING
        && (!run.placement().holdsResults() || isSilent(worker))) {
      return Optional.of("Worker " + worker + ", which has the run's directory, has been drained.");
    }
    return directoryRetention.isDeleted(run, worker, batch.now())
        ? Optional.of("The run's directory has been deleted.")
        : Optional.empty();
  }

  /**
   * Returns whether the worker is not sending heartbeats. A drained worker that is silent has
   * probably been stopped permanently.
   */
  private boolean isSilent(String worker) {
    return batch.now() - startTime >= WorkerState.SILENCE_MILLIS
        && workers
            .find(worker)
            .filter(known -> known.silenceReason(batch.now()).isEmpty())
            .isEmpty();
  }

  /**
   * Queues the jobs of a pipelined run again. A control may have reopened the jobs of the earlier
   * run whose end had released them.
   */
  private void requeue(Run follower) {
    for (JobState job : follower.jobs()) {
      if (job.status() == Status.QUEUED) {
        lifecycle.dequeue(follower, job);
        if (!lifecycle.enqueue(follower, job)) {
          lifecycle.apply(follower, Transition.waitInPipeline(follower, batch.now()));
        }
      }
    }
  }
}
