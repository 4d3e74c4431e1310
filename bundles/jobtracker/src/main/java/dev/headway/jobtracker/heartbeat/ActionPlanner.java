package dev.headway.jobtracker.heartbeat;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.jobtracker.dispatch.WorkerMatcher;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.lifecycle.TrackerServices;
import dev.headway.jobtracker.plan.PlanCoordinator;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Computes a worker's actions from the difference between the state that it reports and the
 * JobTracker's state. Sent actions are not remembered, so a lost reply or a restart needs no
 * special handling.
 */
public final class ActionPlanner {
  private final JobProperties properties;
  private final RunDirectoryRetention directoryRetention;
  private final LiveRuns runs;
  private final PlanCoordinator plans;
  private final WorkerMatcher matcher;
  private final Set<Long> quarantined;
  private final BooleanSupplier isRestoreHold;

  public ActionPlanner(
      TrackerServices services,
      LiveRuns runs,
      PlanCoordinator plans,
      RunDirectoryRetention directoryRetention,
      WorkerMatcher matcher,
      Set<Long> quarantined,
      BooleanSupplier isRestoreHold) {
    this.quarantined = quarantined;
    this.isRestoreHold = isRestoreHold;
    this.matcher = matcher;
    this.properties = services.properties();
    this.directoryRetention = directoryRetention;
    this.runs = runs;
    this.plans = plans;
  }

  PlannedActions actionsFor(WorkerState worker, Heartbeat heartbeat, long now) {
    PlannedActions actions = new PlannedActions();
    Set<AttemptId> reported = new HashSet<>();
    for (AttemptReport report : heartbeat.attempts()) {
      reported.add(report.attempt());
      RunningAttempt attempt = worker.attempts().get(report.attempt());
      if (attempt == null) {
        // During the hold after a restore, a live attempt that the store does not know is left
        // running, because it may have started after the backup was made.
        if (!quarantined.contains(report.attempt().run().id())
            && !(isRestoreHold.getAsBoolean() && isAlive(report))) {
          releaseOrKill(report, actions);
        }
      } else {
        reconcile(attempt, report, actions);
        RunFault.guard(
            attempt.run(),
            () ->
                Optional.ofNullable(report.signals())
                    .flatMap(signals -> plans.briefing(attempt, signals))
                    .ifPresent(
                        briefing -> actions.add(new Action.SendBriefing(attempt.id(), briefing))));
      }
    }
    for (RunningAttempt attempt : worker.attempts().values()) {
      if (!reported.contains(attempt.id())
          && (attempt.shouldBeKilled() || mayLaunch(worker, attempt))) {
        RunFault.guard(attempt.run(), () -> killOrLaunch(attempt, actions));
      }
    }
    worker.killedRuns().forEach(run -> actions.add(new Action.KillRun(run)));
    worker.killedRuns().clear();
    for (RunKey run : heartbeat.heldRuns()) {
      if (runs.find(run).isEmpty()) {
        if (!quarantined.contains(run.id()) && !isRestoreHold.getAsBoolean()) {
          actions.addLater(run, () -> directoryRetention.cleanUp(run, now));
        }
      } else if (runs.find(run).orElseThrow().hasHadPlans()) {
        actions.add(new Action.DeletePlanFiles(run, plans.openPlanKeys(run)));
      }
    }
    if (!heartbeat.bundles().equals(matcher.rules().get().bundles())) {
      actions.add(new Action.Deploy(matcher.rules().get().bundles()));
    }
    if (heartbeat.resources().isRemote()
        && reported.isEmpty()
        && matcher.rules().get().standing(worker.id()) == ClusterRules.Standing.DECOMMISSIONED) {
      actions.add(new Action.Decommissioned());
    }
    return actions;
  }

  private void killOrLaunch(RunningAttempt attempt, PlannedActions actions) {
    if (attempt.shouldBeKilled()) {
      actions.add(kill(attempt));
      return;
    }
    Supplier<Action.Launch> launch =
        properties.prepareLaunch(
            attempt.id(),
            attempt.run(),
            attempt.job(),
            attempt.runFiles(),
            attempt.ownProperties(),
            attempt.assignment());
    actions.addLater(attempt.id().run(), () -> List.of(launch.get()));
  }

  /**
   * Returns whether the launch may be sent. A worker that restarted before it received the launch
   * may no longer be able to confine the attempt.
   */
  private boolean mayLaunch(WorkerState worker, RunningAttempt attempt) {
    return !isRestoreHold.getAsBoolean()
        && matcher.confinementReason(worker, attempt.task().needs()).isEmpty();
  }

  /**
   * Releases or kills an attempt that the JobTracker considers ended, either because of this report
   * or because it was earlier declared lost.
   */
  private static void releaseOrKill(AttemptReport report, PlannedActions actions) {
    if (report.phase() == AttemptReport.Phase.ENDED) {
      actions.add(new Action.Release(report.attempt()));
    } else if (isAlive(report)) {
      actions.add(
          new Action.Kill(
              report.attempt(), "The JobTracker no longer counts the attempt as running.", false));
    }
  }

  private static void reconcile(
      RunningAttempt attempt, AttemptReport report, PlannedActions actions) {
    if (!report.log().from().equals(attempt.log())) {
      actions.add(new Action.ContinueLog(attempt.id(), attempt.log()));
    }
    if (attempt.shouldBeKilled() && isAlive(report)) {
      actions.add(kill(attempt));
    }
  }

  private static boolean isAlive(AttemptReport report) {
    return report.phase() == AttemptReport.Phase.LOCALISING
        || report.phase() == AttemptReport.Phase.RUNNING;
  }

  private static Action kill(RunningAttempt attempt) {
    return new Action.Kill(
        attempt.id(), attempt.killReason(), attempt.run().top().status() == Status.KILLING);
  }
}
