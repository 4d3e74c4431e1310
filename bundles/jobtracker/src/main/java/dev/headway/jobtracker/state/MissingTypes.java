package dev.headway.jobtracker.state;

import dev.headway.core.Durations;
import dev.headway.core.Settings;
import dev.headway.core.worker.TaskId;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Finds the jobs that have waited too long for a worker to offer their type, or their run's types.
 */
final class MissingTypes {
  private static final long SWEEP_MILLIS = 1000;

  private final WaitingJobs waiting;
  private final Matching matching;
  private final Duration patience;

  /** Not stored: after a restart the wait begins again. */
  private Map<TaskId, Long> strandedSince = Map.of();

  private long nextSweep;

  MissingTypes(Settings settings, WaitingJobs waiting, Matching matching) {
    this.waiting = waiting;
    this.matching = matching;
    this.patience = settings.duration("headway.jobtype.wait", Duration.ofMinutes(10));
  }

  /**
   * With the reason for each. Time during which no worker is there to say what it offers does not
   * count.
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
