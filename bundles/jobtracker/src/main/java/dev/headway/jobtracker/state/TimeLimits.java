package dev.headway.jobtracker.state;

import dev.headway.core.run.Status;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.notice.Notices;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Transition;

/** Acts on the runs and jobs that have waited or run for too long. */
final class TimeLimits {
  private final Tracker tracker;
  private final JobProperties properties;
  private final LiveRuns runs;
  private final Notices notices;
  private final MissingTypes missingTypes;
  private final Overruns overruns;
  private final Slas slas = new Slas();

  TimeLimits(
      Tracker tracker,
      Tracker.Parts parts,
      Matching matching,
      WaitingJobs waiting,
      Notices notices) {
    this.tracker = tracker;
    this.properties = parts.properties();
    this.runs = matching.runs();
    this.notices = notices;
    this.missingTypes = new MissingTypes(parts.settings(), waiting, matching);
    this.overruns = new Overruns(parts.settings(), runs);
  }

  /** Takes note of a run that is new, or whose status has changed. */
  void update(Run run) {
    slas.update(run);
  }

  void ended(Run run, Job job, long now) {
    slas.atEnd(run, job, now).forEach(breach -> enforce(breach, now));
  }

  void enforce(long now) {
    missingTypes
        .overdue(now)
        .forEach(
            (task, reason) -> RunFault.guard(task.run().id(), () -> giveUp(task, reason, now)));
    for (Slas.Breach breach : slas.overdue(now)) {
      RunFault.guard(breach.run(), () -> enforce(breach, now));
    }
    for (Run run : overruns.overdue(now)) {
      RunFault.guard(run, () -> tracker.apply(run, Transition.cancel(run, overruns.reason(), now)));
    }
  }

  private void enforce(Slas.Breach breach, long now) {
    Run run = breach.run();
    tracker.transaction().warn(run, breach.sentence());
    if (breach.rule().alerts()) {
      notices.alert(run, breach.sentence(), now, tracker.transaction().sink(run));
    }
    if (breach.rule().kills() && !breach.job().status().isFinal()) {
      tracker.apply(run, Transition.overrun(run, breach.job(), breach.sentence(), now));
    }
  }

  private void giveUp(TaskId task, String reason, long now) {
    // The failure of the one before may have ended this job, or its whole run.
    Run run = runs.find(task.run()).orElse(null);
    if (run != null && run.job(task).status() == Status.QUEUED) {
      Job job = run.job(task);
      tracker.apply(
          run,
          Transition.giveUp(run, job, reason, () -> properties.failurePolicy(run, job, now), now));
    }
  }
}
