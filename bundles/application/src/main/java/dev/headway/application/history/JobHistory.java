package dev.headway.application.history;

import dev.headway.internal.history.RunHistory;
import java.util.List;
import java.util.Optional;

/**
 * The durations of one job in some runs of its flow.
 *
 * @param trend empty if the job was skipped in all of them
 * @param runs the runs in which it succeeded, oldest first
 * @param isWait whether it only waits, so that its duration is not its own doing
 */
public record JobHistory(
    Optional<DurationTrend> trend, List<RunHistory.EndedRun> runs, boolean isWait) {
  public long usualMillis() {
    return trend.map(DurationTrend::usualMillis).orElse(0L);
  }

  public Optional<DurationTrend.Change> change() {
    return trend.filter(any -> !isWait).flatMap(DurationTrend::change);
  }

  /** Returns the first run after a change. */
  public RunHistory.EndedRun firstRunOf(DurationTrend.Change change) {
    return runs.get(runs.size() - change.runs());
  }
}
