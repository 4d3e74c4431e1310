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
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Transition;

/** Acts on the runs and jobs that have waited or run for too long. */
public final class TimeLimitEnforcer {
  private final RunLifecycle lifecycle;
  private final JobProperties properties;
  private final LiveRuns runs;

  private final MissingJobTypeTimeout missingTypeTimeout;
  private final RunTimeLimit runTimeLimit;

  public TimeLimitEnforcer(
      RunLifecycle lifecycle,
      TrackerServices services,
      WorkerMatcher matcher,
      WaitingJobs waiting) {
    this.lifecycle = lifecycle;
    this.properties = services.properties();
    this.runs = matcher.runs();

    this.missingTypeTimeout = new MissingJobTypeTimeout(services.settings(), waiting, matcher);
    this.runTimeLimit = new RunTimeLimit(services.settings(), runs);
  }

  public void enforce(long now) {
    missingTypeTimeout
        .overdue(now)
        .forEach(
            (task, reason) ->
                RunFault.guard(task.run().id(), () -> failQueuedJob(task, reason, now)));
    for (SlaMonitor.Breach breach : lifecycle.slaMonitor().overdue(now)) {
      RunFault.guard(breach.run(), () -> lifecycle.enforce(breach));
    }
    for (Run run : runTimeLimit.overdue(now)) {
      RunFault.guard(
          run, () -> lifecycle.apply(run, Transition.cancel(run, runTimeLimit.reason(), now)));
    }
  }

  private void failQueuedJob(TaskId task, String reason, long now) {
    // Failing an earlier job in this sweep may have ended this job, or its whole run.
    Run run = runs.find(task.run()).orElse(null);
    if (run != null && run.job(task).status() == Status.QUEUED) {
      JobState job = run.job(task);
      lifecycle.apply(
          run,
          Transition.failQueued(
              run, job, reason, () -> properties.failurePolicy(run, job, now), now));
    }
  }
}
