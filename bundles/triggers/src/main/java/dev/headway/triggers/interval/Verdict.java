package dev.headway.triggers.interval;

import dev.headway.internal.store.TriggerStore;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The completion state of one interval.
 *
 * @param lacking the jobs that have yet to succeed, if the interval is partly done
 * @param runs all runs of the interval, oldest first
 * @param hasWholeRunGoing whether an unfinished run would complete the interval
 */
public record Verdict(
    boolean isDone,
    List<String> lacking,
    List<TriggerStore.TimedRun> runs,
    boolean hasWholeRunGoing) {
  private static final int MOST_NAMED = 3;

  /** Returns whether the interval needs no further run at present. */
  public boolean isTaken() {
    return isDone || hasWholeRunGoing;
  }

  /** Describes the missing jobs of a partly done interval, as in "publish has not succeeded". */
  public Optional<String> shortfall() {
    String names =
        lacking.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
            + (lacking.size() > MOST_NAMED
                ? " and " + (lacking.size() - MOST_NAMED) + " more"
                : "");
    return lacking.isEmpty()
        ? Optional.empty()
        : Optional.of(names + (lacking.size() == 1 ? " has" : " have") + " not succeeded");
  }
}
