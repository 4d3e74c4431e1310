package dev.headway.jobtracker.control;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.store.StoredPlan;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.commit.PendingChanges;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.run.Run;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Builds the records that end the nodes, attempts and plans of a quarantined run. */
record ForcedEndRecords(String reason, long now, long updateTime) {
  private static boolean hasStarted(Status status) {
    return status != Status.READY && status != Status.DISABLED;
  }

  /** Returns FAILED records for the unfinished nodes that have started, including the top flow. */
  List<JobRecord> endStartedNodes(StoredRun stored) {
    return stored.jobs().stream()
        .filter(job -> !job.status().isFinal() && (job.job() == 0 || hasStarted(job.status())))
        .map(job -> ended(job, Status.FAILED))
        .toList();
  }

  /**
   * Returns final records for the nodes that have not started. As in any run, the nodes inside an
   * embedded flow that never started are left unchanged.
   */
  List<JobRecord> endUnstartedNodes(StoredRun stored, RunGraph graph) {
    Run run = Run.restore(stored, graph);
    Set<Integer> recorded = stored.jobs().stream().map(JobRecord::job).collect(Collectors.toSet());
    return run.jobs().stream()
        .filter(
            job ->
                job.node().isTop()
                    ? !recorded.contains(0)
                    : !hasStarted(job.status())
                        && (job.node().flow().isTop() || run.job(job.node().flow()).isOpenFlow()))
        .map(
            job ->
                ended(
                    job.toRecord(run.key().id(), updateTime),
                    job.node().isTop()
                        ? Status.FAILED
                        : job.status() == Status.DISABLED ? Status.SKIPPED : Status.CANCELLED))
        .toList();
  }

  private JobRecord ended(JobRecord job, Status status) {
    return new JobRecord(
        job.runId(),
        job.job(),
        job.nestedId(),
        status,
        job.attempt(),
        job.startTime() < 0 ? now : job.startTime(),
        now,
        updateTime,
        job.dueTime(),
        true,
        false,
        job.freeAttempts(),
        reason,
        job.outputs());
  }

  /**
   * Fails the run's unfinished attempts and their plans. Their processes are then killed, because a
   * worker is told to kill any attempt that the JobTracker does not know.
   */
  void endAttempts(StoredRun stored, RunStore store, PendingChanges transaction) {
    for (AttemptRecord attempt : stored.attempts()) {
      if (!attempt.status().isFinal()) {
        transaction.save(attempt.ended(Status.FAILED, now));
        for (StoredPlan plan : store.plans(attempt.id().run(), attempt.id().task().job())) {
          if (!plan.plan().status().isFinal()) {
            transaction.save(plan.plan().with(Status.FAILED, reason, now));
            plan.attempts().stream()
                .filter(task -> !task.status().isFinal())
                .forEach(task -> transaction.save(task.ended(Status.FAILED, now)));
          }
        }
      }
    }
  }
}
