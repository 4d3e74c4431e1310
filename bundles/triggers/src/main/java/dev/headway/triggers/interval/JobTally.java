package dev.headway.triggers.interval;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Condition;
import dev.headway.internal.store.TriggerStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What several runs of one interval have achieved between them. Nodes are matched by nested id. */
final class JobTally {
  private final Disabled bySchedule;
  private final Set<String> succeeded = new HashSet<>();

  /** Left out by their own condition, or failed in a way that the flow handled. */
  private final Set<String> excused = new HashSet<>();

  JobTally(Disabled bySchedule) {
    this.bySchedule = bySchedule;
  }

  /**
   * One run's outcomes.
   *
   * @param omitted what it disabled besides what the schedule does
   */
  record Evidence(
      boolean hasSucceeded, Disabled omitted, Map<String, TriggerStore.NodeOutcome> outcomes) {
    Status statusOf(String id) {
      TriggerStore.NodeOutcome outcome = outcomes.get(id);
      return outcome == null ? Status.READY : outcome.status();
    }

    boolean carriesFailure(String id) {
      TriggerStore.NodeOutcome outcome = outcomes.get(id);
      return outcome != null && outcome.carriesFailure();
    }

    /** Whether the node failed, or a failure kept it from running. */
    boolean isAffected(String id) {
      return statusOf(id) == Status.FAILED || statusOf(id) == Status.KILLED || carriesFailure(id);
    }
  }

  /** Takes the runs oldest first, each with the graph of its own version. */
  void add(List<Step> flow, Evidence run) {
    Set<String> handled = handledIn(flow, run);
    for (Step step : flow) {
      Status status = run.statusOf(step.id());
      if (step.inner() == null
          && (status == Status.SUCCEEDED || status == Status.FAILED_SUCCEEDED)) {
        succeeded.add(step.id());
      } else if (handled.contains(step.id()) || isLeftOut(step, run)) {
        excused.add(step.id());
      } else if (run.isAffected(step.id())) {
        excused.remove(step.id());
      }
      if (step.inner() != null) {
        add(step.inner(), run);
      }
    }
  }

  /** Takes back the earlier successes of the nodes that a run's failure affected. */
  void reopen(Evidence run) {
    succeeded.removeIf(run::isAffected);
  }

  /**
   * A run's success alone does not prove that its failures were handled: runs that were stored by
   * 0.1.0 also succeeded when only an {@code all_done} child followed.
   */
  private static Set<String> handledIn(List<Step> flow, Evidence run) {
    return flow.stream()
        .filter(
            child ->
                run.hasSucceeded()
                    && child.macro() != Condition.Macro.ALL_DONE
                    && run.statusOf(child.id()) != Status.CANCELLED)
        .flatMap(child -> child.parents().stream())
        .filter(id -> run.statusOf(id) == Status.FAILED || run.statusOf(id) == Status.KILLED)
        .collect(Collectors.toSet());
  }

  /** A condition that lacked outputs because the run disabled their job proves nothing. */
  private static boolean isLeftOut(Step step, Evidence run) {
    if (run.statusOf(step.id()) != Status.CANCELLED
        || (run.carriesFailure(step.id()) && !run.hasSucceeded())) {
      return false;
    }
    int good =
        (int)
            step.parents().stream()
                .filter(id -> run.statusOf(id).isGood() && !run.carriesFailure(id))
                .count();
    return step.macro().holds(good, step.parents().size() - good)
        && (run.omitted().isEmpty()
            || step.reads().stream()
                .allMatch(id -> run.statusOf(id).isGood() && !run.omitted().touches(id)));
  }

  /** The jobs of a graph that have yet to succeed, each after its parents. */
  List<String> lacking(List<Step> flow) {
    List<String> lacking = new ArrayList<>();
    Set<String> passedOver = new HashSet<>();
    for (Step step : flow) {
      int bad = (int) step.parents().stream().filter(passedOver::contains).count();
      if (bySchedule.includes(step.id())
          || (step.inner() == null && succeeded.contains(step.id()))) {
        continue;
      }
      // A parent that is lacking is taken as the success that it has to become.
      if (excused.contains(step.id()) || !step.macro().holds(step.parents().size() - bad, bad)) {
        passedOver.add(step.id());
      } else {
        lacking.addAll(step.inner() == null ? List.of(step.id()) : lacking(step.inner()));
      }
    }
    return lacking;
  }
}
