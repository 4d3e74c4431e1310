package dev.headway.jobtracker.state;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Control;
import dev.headway.core.run.JobControl;
import dev.headway.core.run.LogLine;
import dev.headway.core.run.Status;
import dev.headway.core.store.StoredRun;
import dev.headway.jobtracker.run.Controls;
import dev.headway.jobtracker.run.Effect;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Transition;
import java.util.List;
import java.util.Optional;

/**
 * Carries out users' controls, on runs that are live and on those that have ended.
 *
 * @param startTime when the tracker was built
 */
record Steering(
    Tracker tracker,
    Tracker.Parts parts,
    Intake intake,
    LiveRuns runs,
    RunQueue queue,
    Workers workers,
    Losses losses,
    long startTime) {
  void control(long runId, Control control, String user) {
    Run run = find(runId, control == Control.RETRY);
    carryOut(run, Controls.apply(run, control, user, tracker.now()), RunLog.asked(user, control));
  }

  void control(long runId, String nestedId, JobControl control, String user) {
    Run run = find(runId, control != JobControl.KILL);
    carryOut(
        run,
        Controls.apply(run, nestedId, control, user, tracker.now()),
        RunLog.asked(user, control, nestedId));
  }

  /** A run that has ended is read back, and is live again only once a control has changed it. */
  private Run find(long runId, boolean mayGoOn) {
    Run run =
        runs.find(runId).or(() -> tracker.transaction().find(runId)).orElseGet(() -> load(runId));
    if (mayGoOn && run.top().status().isFinal()) {
      intake.refuseIfBarred(run.graph(), run.terms(), run.submission().user());
      queue.checkRoomFor(run);
    }
    return run;
  }

  private Run load(long runId) {
    StoredRun stored = parts.store().load(runId, -1).orElseThrow(() -> LiveRuns.noSuchRun(runId));
    return Run.restore(stored, parts.graphs().apply(stored.run().submission()));
  }

  private void carryOut(Run run, List<Effect> effects, LogLine request) {
    if (runs.find(run.key()).isEmpty()) {
      tracker.track(run);
      Optional.ofNullable(run.worker()).ifPresent(worker -> returnTo(worker, run));
    }
    if (!effects.isEmpty()) {
      tracker.transaction().log(run, request);
    }
    tracker.apply(run, effects);
    runs.all().stream()
        .filter(other -> other.submission().lineage().follows() == run.key().id())
        .toList()
        .forEach(this::requeue);
  }

  /** Soon after a start, a worker that has not reported may just not have got round to it. */
  private void returnTo(String worker, Run run) {
    ClusterRules.Standing standing = tracker.rules().standing(worker);
    boolean isKnown =
        workers.find(worker).isPresent() || losses.mayYetReport(startTime, tracker.now());
    if (standing == ClusterRules.Standing.DECOMMISSIONED || !isKnown) {
      move(run, "Worker " + worker + " is gone with the run's directory.");
    } else if (standing == ClusterRules.Standing.DRAINING
        && (!run.hasLeftFiles() || isSilent(worker))) {
      move(run, "Worker " + worker + ", which has the run's directory, has been drained.");
    } else {
      workers.register(worker, startTime);
    }
  }

  /** One that was drained has then probably been stopped for good. */
  private boolean isSilent(String worker) {
    return tracker.now() - startTime >= Worker.SILENCE_MILLIS
        && workers.find(worker).filter(known -> known.absence(tracker.now()).isEmpty()).isEmpty();
  }

  private void move(Run run, String why) {
    run.placeOn(null);
    tracker.transaction().warn(run, why + " The run gets a new copy of its project.");
  }

  /** A control may have taken back an ending that these jobs had been let go for. */
  private void requeue(Run follower) {
    for (Job job : follower.jobs()) {
      if (job.status() == Status.QUEUED) {
        tracker.dequeue(follower, job);
        if (!tracker.enqueue(follower, job)) {
          tracker.apply(follower, Transition.follow(follower, tracker.now()));
        }
      }
    }
  }
}
