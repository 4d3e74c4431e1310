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
  private final DisabledNodes disabledBySchedule;
  private final Set<String> succeeded = new HashSet<>();

  /**
   * The nodes that need not succeed: their own condition excluded them, or the flow handled their
   * failure.
   */
  private final Set<String> notRequired = new HashSet<>();

  JobTally(DisabledNodes disabledBySchedule) {
    this.disabledBySchedule = disabledBySchedule;
  }

  /**
   * The outcomes of one run.
   *
   * @param omitted the nodes that the run disabled and the schedule does not
   */
  record RunOutcomes(
      boolean hasSucceeded, DisabledNodes omitted, Map<String, TriggerStore.NodeOutcome> outcomes) {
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
  void add(List<CompletionNode> flow, RunOutcomes run) {
    Set<String> handled = handledIn(flow, run);
    for (CompletionNode node : flow) {
      Status status = run.statusOf(node.id());
      if (node.inner() == null
          && (status == Status.SUCCEEDED || status == Status.FAILED_SUCCEEDED)) {
        succeeded.add(node.id());
      } else if (handled.contains(node.id()) || isExcludedByCondition(node, run)) {
        notRequired.add(node.id());
      } else if (run.isAffected(node.id())) {
        notRequired.remove(node.id());
      }
      if (node.inner() != null) {
        add(node.inner(), run);
      }
    }
  }

  /** Forgets the earlier successes of the nodes that this run's failure affected. */
  void reopen(RunOutcomes run) {
    succeeded.removeIf(run::isAffected);
  }

  /**
   * Returns the failed nodes whose failure a child handled. A run's success alone does not prove
   * that: runs stored by 0.1.0 also succeeded when only an {@code all_done} child followed.
   */
  private static Set<String> handledIn(List<CompletionNode> flow, RunOutcomes run) {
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
  private static boolean isExcludedByCondition(CompletionNode node, RunOutcomes run) {
    if (run.statusOf(node.id()) != Status.CANCELLED
        || (run.carriesFailure(node.id()) && !run.hasSucceeded())) {
      return false;
    }
    int good =
        (int)
            node.parents().stream()
                .filter(id -> run.statusOf(id).isGood() && !run.carriesFailure(id))
                .count();
    return node.macro().holds(good, node.parents().size() - good)
        && (run.omitted().isEmpty()
            || node.reads().stream()
                .allMatch(id -> run.statusOf(id).isGood() && !run.omitted().overlaps(id)));
  }

  /** Returns the jobs of a graph that have yet to succeed, each after its parents. */
  List<String> missingJobs(List<CompletionNode> flow) {
    List<String> missing = new ArrayList<>();
    Set<String> passedOver = new HashSet<>();
    for (CompletionNode node : flow) {
      int bad = (int) node.parents().stream().filter(passedOver::contains).count();
      if (disabledBySchedule.includes(node.id())
          || (node.inner() == null && succeeded.contains(node.id()))) {
        continue;
      }
      // A parent that has yet to succeed is assumed to succeed, because the interval needs it to.
      if (notRequired.contains(node.id())
          || !node.macro().holds(node.parents().size() - bad, bad)) {
        passedOver.add(node.id());
      } else {
        missing.addAll(node.inner() == null ? List.of(node.id()) : missingJobs(node.inner()));
      }
    }
    return missing;
  }
}
