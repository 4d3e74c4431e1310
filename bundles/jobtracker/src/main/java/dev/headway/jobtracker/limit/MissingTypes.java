package dev.headway.jobtracker.limit;

import dev.headway.core.Durations;
import dev.headway.core.Settings;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.jobtracker.dispatch.SlotReasons;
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
final class MissingTypes {
  private static final long SWEEP_MILLIS = 1000;

  private final WaitingJobs waiting;
  private final WorkerMatcher matching;
  private final Duration patience;

  /** Since when each job has lacked its type. This is not stored, so a restart resets the wait. */
  private Map<TaskId, Long> strandedSince = Map.of();

  private long nextSweep;

  MissingTypes(Settings settings, WaitingJobs waiting, WorkerMatcher matching) {
    this.waiting = waiting;
    this.matching = matching;
    this.patience = WorkerSettings.JOB_TYPE_WAIT.from(settings);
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
    Map<TaskId, Long> stranded = new HashMap<>();
    Map<TaskId, String> overdue = new LinkedHashMap<>();
    if (matching.workers().areKnown()) {
      waiting
          .byKind()
          .forEach(
              (kind, tasks) ->
                  SlotReasons.typesNotOffered(matching, kind.needs())
                      .ifPresent(
                          types -> {
                            String reason =
                                "No worker offered %s within %s."
                                    .formatted(types, Durations.format(patience));
                            for (TaskId task : tasks) {
                              long since = strandedSince.getOrDefault(task, now);
                              stranded.put(task, since);
                              if (now - since >= patience.toMillis()) {
                                overdue.put(task, reason);
                              }
                            }
                          }));
    }
    strandedSince = stranded;
    return overdue;
  }
}
