package dev.headway.triggers.interval;

import dev.headway.internal.store.TriggerStore;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How an interval stands.
 *
 * @param lacking if it is partly done, the jobs that have yet to succeed
 * @param runs all that it has had, oldest first
 * @param hasWholeRunGoing whether a run that would complete it has yet to end
 */
public record Verdict(
    boolean isDone,
    List<String> lacking,
    List<TriggerStore.TimedRun> runs,
    boolean hasWholeRunGoing) {
  private static final int MOST_NAMED = 3;

  /** Whether it needs no further run at present. */
  public boolean isTaken() {
    return isDone || hasWholeRunGoing;
  }

  /** As in "publish has not succeeded", if it is partly done. */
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
