package dev.headway.triggers.interval;

import dev.headway.internal.store.TriggerStore;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The completion state of one interval.
 *
 * @param missingJobs the jobs that have yet to succeed, if the interval is partly done
 * @param runs all runs of the interval, oldest first
 * @param hasFullRunInProgress whether an unfinished run would complete the interval
 */
public record IntervalState(
    boolean isDone,
    List<String> missingJobs,
    List<TriggerStore.TimedRun> runs,
    boolean hasFullRunInProgress) {
  private static final int MAX_NAMES = 3;

  /** Returns whether the interval needs no further run at present. */
  public boolean isDoneOrInProgress() {
    return isDone || hasFullRunInProgress;
  }

  public boolean hasFailedRun() {
    return runs.stream().anyMatch(run -> run.hasFailed() || run.succeededPastFailure());
  }

  /** Describes the missing jobs of a partly done interval, as in "publish has not succeeded". */
  public Optional<String> describeMissingJobs() {
    String names =
        missingJobs.stream().limit(MAX_NAMES).collect(Collectors.joining(", "))
            + (missingJobs.size() > MAX_NAMES
                ? " and " + (missingJobs.size() - MAX_NAMES) + " more"
                : "");
    return missingJobs.isEmpty()
        ? Optional.empty()
        : Optional.of(names + (missingJobs.size() == 1 ? " has" : " have") + " not succeeded");
  }
}
