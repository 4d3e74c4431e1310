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

/** Accumulates the job results of several runs of one interval. Nodes are matched by nested id. */
final class JobTally {
  private final Disabled bySchedule;
  private final Set<String> succeeded = new HashSet<>();

  /**
   * The nodes that need not succeed: their own condition excluded them, or the flow handled their
   * failure.
   */
  private final Set<String> excused = new HashSet<>();

  JobTally(Disabled bySchedule) {
    this.bySchedule = bySchedule;
  }

  /**
   * The outcomes of one run.
   *
   * @param omitted the nodes that the run disabled and the schedule does not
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

    /** Returns whether the node failed, or a failure kept it from running. */
    boolean isAffected(String id) {
      return statusOf(id) == Status.FAILED || statusOf(id) == Status.KILLED || carriesFailure(id);
    }
  }

  /** Adds a run. Runs must be added oldest first, each with the graph of its own version. */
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

  /** Forgets the earlier successes of the nodes that this run's failure affected. */
  void reopen(Evidence run) {
    succeeded.removeIf(run::isAffected);
  }

  /**
   * Returns the failed nodes whose failure a child handled. A run's success alone does not prove
   * that: runs stored by 0.1.0 also succeeded when only an {@code all_done} child followed.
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

  /**
   * Returns whether the node's own condition excluded it. That does not count if the condition
   * lacked outputs because the run had disabled the job that produces them.
   */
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

  /** Returns the jobs of a graph that have yet to succeed, each after its parents. */
  List<String> lacking(List<Step> flow) {
    List<String> lacking = new ArrayList<>();
    Set<String> passedOver = new HashSet<>();
    for (Step step : flow) {
      int bad = (int) step.parents().stream().filter(passedOver::contains).count();
      if (bySchedule.includes(step.id())
          || (step.inner() == null && succeeded.contains(step.id()))) {
        continue;
      }
      // A parent that has yet to succeed is assumed to succeed, because the interval needs it to.
      if (excused.contains(step.id()) || !step.macro().holds(step.parents().size() - bad, bad)) {
        passedOver.add(step.id());
      } else {
        lacking.addAll(step.inner() == null ? List.of(step.id()) : lacking(step.inner()));
      }
    }
    return lacking;
  }
}
