package dev.headway.jobtracker.limit;

import dev.headway.core.run.Status;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.dispatch.WaitingJobs;
import dev.headway.jobtracker.dispatch.WorkerMatcher;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.lifecycle.RunLifecycle;
import dev.headway.jobtracker.lifecycle.SlaMonitor;
import dev.headway.jobtracker.lifecycle.TrackerServices;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Transition;

/** Acts on the runs and jobs that have waited or run for too long. */
public final class TimeLimits {
  private final RunLifecycle lifecycle;
  private final JobProperties properties;
  private final LiveRuns runs;

  private final MissingTypes missingTypes;
  private final RunTimeLimit overruns;

  public TimeLimits(
      RunLifecycle lifecycle, TrackerServices parts, WorkerMatcher matching, WaitingJobs waiting) {
    this.lifecycle = lifecycle;
    this.properties = parts.properties();
    this.runs = matching.runs();

    this.missingTypes = new MissingTypes(parts.settings(), waiting, matching);
    this.overruns = new RunTimeLimit(parts.settings(), runs);
  }

  public void enforce(long now) {
    missingTypes
        .overdue(now)
        .forEach(
            (task, reason) -> RunFault.guard(task.run().id(), () -> giveUp(task, reason, now)));
    for (SlaMonitor.Breach breach : lifecycle.slas().overdue(now)) {
      RunFault.guard(breach.run(), () -> lifecycle.enforce(breach));
    }
    for (Run run : overruns.overdue(now)) {
      RunFault.guard(
          run, () -> lifecycle.apply(run, Transition.cancel(run, overruns.reason(), now)));
    }
  }

  private void giveUp(TaskId task, String reason, long now) {
    // Failing an earlier job in this sweep may have ended this job, or its whole run.
    Run run = runs.find(task.run()).orElse(null);
    if (run != null && run.job(task).status() == Status.QUEUED) {
      Job job = run.job(task);
      lifecycle.apply(
          run,
          Transition.giveUp(run, job, reason, () -> properties.failurePolicy(run, job, now), now));
    }
  }
}
