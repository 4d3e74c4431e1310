package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Condition;
import dev.headway.internal.run.FailureAction;
import dev.headway.jobtracker.graph.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides whether a node runs, once all its parents have ended. */
sealed interface StartDecision {
  /** The node runs. */
  record Start() implements StartDecision {}

  /** The node ends without having started, as SKIPPED or CANCELLED. */
  record DoNotRun(Status status, boolean carriesFailure, @Nullable String reason)
      implements StartDecision {}

  /** The node's condition cannot be evaluated, which fails the node and the run. */
  record Fail(String reason) implements StartDecision {}

  /**
   * Applies the rules in the same order as Azkaban.
   *
   * @param stopping whether the run is stopping, and so starts no new nodes
   */
  static StartDecision of(Run run, JobState job, boolean stopping) {
    List<JobState> badParents = new ArrayList<>();
    boolean failureUpstream = false;
    for (Node node : job.node.parents()) {
      JobState parent = run.job(node);
      failureUpstream |= parent.carriesFailure;
      if (!parent.countsAsSuccess()) {
        badParents.add(parent);
      }
    }
    Condition.Macro macro = job.node.macro();
    boolean macroHolds =
        macro.holds(job.node.parents().size() - badParents.size(), badParents.size());

    if (job.status == Status.DISABLED) {
      return new DoNotRun(Status.SKIPPED, failureUpstream && !macroHolds, null);
    }
    if (!macroHolds && macro == Condition.Macro.ALL_SUCCESS) {
      return new DoNotRun(
          Status.CANCELLED, failureUpstream, describeFailedParent(badParents.get(0)));
    }
    if (stopping) {
      return new DoNotRun(
          Status.CANCELLED,
          true,
          run.top().status == Status.KILLING
              ? "The run was stopped before this could start."
              : run.submission().options().failureAction() == FailureAction.FINISH_CURRENTLY_RUNNING
                  ? "The run has failed, and under finishCurrent nothing new starts."
                  : "The run has failed, and can start nothing more.");
    }
    if (!macroHolds) {
      return new DoNotRun(
          Status.CANCELLED,
          failureUpstream,
          "Its condition is false: " + job.node.definition().condition());
    }
    boolean carriesFailure = failureUpstream;
    return job.node
        .condition()
        .map(condition -> new ConditionEvaluation(run, job, condition, carriesFailure).result())
        .orElseGet(Start::new);
  }

  private static String describeFailedParent(JobState parent) {
    String how =
        switch (parent.status) {
          case FAILED -> "failed";
          case KILLED -> "was killed";
          case SKIPPED -> "was skipped after a failure";
          default -> "did not run";
        };
    return "It depends on %s, which %s.".formatted(parent.node.name(), how);
  }
}
