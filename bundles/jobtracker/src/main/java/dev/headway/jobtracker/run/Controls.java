package dev.headway.jobtracker.run;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.run.JobControl;
import dev.headway.internal.run.RunControl;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Applies a user's control to a run, and refuses a control that the run's state does not allow.
 * {@link MissingFiles} and {@link VersionChange} can refuse a control after it has changed the run,
 * so when they are involved it must be applied to a run object that can be discarded.
 *
 * @param change present if the control moves the run to a newer version
 */
public record Controls(
    Run run, String user, long now, MissingFiles missingFiles, Optional<VersionChange> change) {

  public List<Effect> apply(RunControl control) {
    Status status = run.top().status;
    if (status.isFinal() && (control != RunControl.RETRY || status == Status.SUCCEEDED)) {
      throw RefusedException.conflict(
          "Run %d is not running: it ended %s.".formatted(run.key().id(), status));
    }
    if (control == RunControl.PAUSE || control == RunControl.RETRY) {
      refuseIfKilling();
    }
    return switch (control) {
      case PAUSE -> Transition.pause(run, "Paused by " + user + ".", now);
      case RESUME -> Transition.resume(run, now);
      case CANCEL -> Transition.cancel(run, "Cancelled by " + user + ".", now);
      case RETRY -> retry();
    };
  }

  public List<Effect> apply(String nestedId, JobControl control) {
    Job job =
        run.job(
            run.graph()
                .find(nestedId)
                .orElseThrow(
                    () ->
                        RefusedException.notFound(
                            "Run %d has no job named '%s'.".formatted(run.key().id(), nestedId))));
    if (job.node.isFlow() && control != JobControl.RERUN) {
      throw RefusedException.invalid("%s is a flow. Choose one of its jobs.".formatted(nestedId));
    }
    return switch (control) {
      case KILL -> kill(job);
      case RERUN -> rerun(job);
      case SUCCEED -> succeed(job);
    };
  }

  private List<Effect> retry() {
    if (!run.top().status.isFinal()
        && !run.isPaused()
        && run.jobs().stream().noneMatch(Failures::hasFailed)) {
      throw RefusedException.conflict(
          "Run %d has no failed job to retry.".formatted(run.key().id()));
    }
    refuseIfAnyRuns(Failures.ranPastFailure(run), "a job that failed");
    return reopen(Reopening::retryFailures);
  }

  private List<Effect> kill(Job job) {
    if (!job.isActive()) {
      throw unfit(job, "Only a job that is queued or running can be killed.");
    }
    return Transition.kill(run, job, "Killed by " + user + ".", now);
  }

  private List<Effect> rerun(Job job) {
    refuseIfKilling();
    if (!job.status.isFinal() && change.filter(moved -> moved.hasAdded(job)).isEmpty()) {
      throw unfit(job, "Only a job that has ended can be run again.");
    }
    refuseIfAnyRuns(Reach.downstream(run, List.of(job)), job.node.nestedId());
    if (job.unfinishedParents == 0
        && Admission.of(run, job, false) instanceof Admission.Pass pass
        && pass.status() == Status.CANCELLED) {
      throw unfit(job, pass.reason() + " It would be cancelled again.");
    }
    return reopen(reopening -> reopening.rerun(job));
  }

  private List<Effect> succeed(Job job) {
    refuseIfKilling();
    String reason = "Marked as succeeded by " + user + ".";
    if (job.status == Status.QUEUED) {
      return Transition.excuse(run, job, reason, now);
    }
    if (!job.status.isFinal() || job.status.isGood()) {
      throw unfit(
          job,
          "Only a job that is queued, or that ended without success, can be marked as succeeded.");
    }
    return reopen(reopening -> reopening.succeed(job, reason));
  }

  private List<Effect> reopen(Consumer<Reopening> control) {
    boolean hadEnded = run.top().status.isFinal();
    return Transition.reopen(
        run,
        reopening -> {
          control.accept(reopening);
          change.ifPresent(moved -> moved.admitNewNodes(reopening));
          missingFiles.handle(run, reopening, hadEnded);
        },
        now);
  }

  private static void refuseIfAnyRuns(Set<Job> later, String after) {
    for (Job job : later) {
      if (job.isActive() || job.isOpenFlow()) {
        throw unfit(job, "It comes after %s, so wait for it to end, or kill it.".formatted(after));
      }
    }
  }

  private void refuseIfKilling() {
    if (run.top().status == Status.KILLING) {
      throw RefusedException.conflict(
          "Run %d is being killed. Wait for it to end.".formatted(run.key().id()));
    }
  }

  private static RefusedException unfit(Job job, String advice) {
    return RefusedException.conflict(
        "%s is %s. %s".formatted(job.node.nestedId(), job.status, advice));
  }
}
