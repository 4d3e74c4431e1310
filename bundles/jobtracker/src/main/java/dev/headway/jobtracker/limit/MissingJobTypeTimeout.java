package dev.headway.jobtracker.limit;

import dev.headway.core.Durations;
import dev.headway.core.Settings;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.jobtracker.dispatch.SlotWaitExplainer;
import dev.headway.jobtracker.dispatch.WaitingJobs;
import dev.headway.jobtracker.dispatch.WorkerMatcher;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Finds the jobs that have waited too long for a worker that offers their job type, or all the job
 * types of their run.
 */
final class MissingJobTypeTimeout {
  private static final long SWEEP_MILLIS = 1000;

  private final WaitingJobs waiting;
  private final WorkerMatcher matcher;
  private final Duration timeout;

  /** Since when each job has lacked its type. This is not stored, so a restart resets the wait. */
  private Map<TaskId, Long> missingSince = Map.of();

  private long nextSweep;

  MissingJobTypeTimeout(Settings settings, WaitingJobs waiting, WorkerMatcher matcher) {
    this.waiting = waiting;
    this.matcher = matcher;
    this.timeout = WorkerSettings.JOB_TYPE_WAIT.from(settings);
  }

  /**
   * Returns the jobs that have timed out, each with the reason. Time does not count while the
   * workers' job types are unknown.
   */
  Map<TaskId, String> overdue(long now) {
    if (now < nextSweep) {
      return Map.of();
    }
    nextSweep = now + SWEEP_MILLIS;
    Map<TaskId, Long> stillMissing = new HashMap<>();
    Map<TaskId, String> overdue = new LinkedHashMap<>();
    if (matcher.workers().haveAllReported()) {
      waiting
          .byGroup()
          .forEach(
              (kind, tasks) ->
                  SlotWaitExplainer.typesNotOffered(matcher, kind.needs())
                      .ifPresent(
                          types -> {
                            String reason =
                                "No worker offered %s within %s."
                                    .formatted(types, Durations.format(timeout));
                            for (TaskId task : tasks) {
                              long since = missingSince.getOrDefault(task, now);
                              stillMissing.put(task, since);
                              if (now - since >= timeout.toMillis()) {
                                overdue.put(task, reason);
                              }
                            }
                          }));
    }
    missingSince = stillMissing;
    return overdue;
  }
}
