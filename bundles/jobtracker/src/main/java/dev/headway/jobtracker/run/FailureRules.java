package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Condition;
import dev.headway.jobtracker.graph.Node;
import java.util.Set;

/** The rules for how a node's failure affects the flows that contain it. */
public final class FailureRules {
  private FailureRules() {}

  static boolean hasFailed(JobState job) {
    return job.status == Status.FAILED || job.status == Status.KILLED;
  }

  /**
   * Returns whether the run continues if the node fails: the node has children, and none of them
   * requires its success.
   */
  static boolean letsRunContinue(Node node) {
    return !node.children().isEmpty()
        && node.children().stream()
            .noneMatch(child -> child.macro() == Condition.Macro.ALL_SUCCESS);
  }

  /** Returns whether the node has failed in a way that stops the nodes downstream of its flow. */
  static boolean failsItsFlow(Run run, JobState job) {
    return job.node.isFlow()
        ? job.status == Status.FAILED && job.carriesFailure
        : hasFailed(job) && (!letsRunContinue(job.node) || failedByCondition(run, job));
  }

  /**
   * Returns whether the run continued after the node's failure, although no child handled that
   * failure. An {@code all_done} child does not count: it is a clean-up, which says nothing about
   * whether the failure is acceptable.
   */
  static boolean isUnhandled(Run run, JobState job) {
    return hasFailed(job)
        && job.carriesFailure
        && !job.node.isTop()
        && letsRunContinue(job.node)
        && job.node.children().stream()
            .noneMatch(
                child ->
                    child.macro() != Condition.Macro.ALL_DONE
                        && run.job(child).status != Status.CANCELLED);
  }

  /**
   * Returns whether the node failed without starting, because its condition cannot be evaluated.
   */
  public static boolean failedByCondition(Run run, JobState job) {
    return job.status == Status.FAILED
        && job.node.condition().isPresent()
        && StartDecision.of(run, job, false) instanceof StartDecision.Fail;
  }

  /**
   * Returns the {@code all_done} nodes that started after a failure, and everything downstream of
   * them. They ran without the results of the failed job, so a retry repeats them.
   */
  public static Set<JobState> ranPastFailure(Run run) {
    return GraphTraversal.downstream(
        run,
        run.jobs().stream()
            .filter(job -> job.node.macro() == Condition.Macro.ALL_DONE && !job.isPending())
            .filter(job -> job.status != Status.CANCELLED)
            .filter(
                job -> job.node.parents().stream().anyMatch(node -> run.job(node).carriesFailure))
            .toList());
  }

  static String describeFailure(Node node, Status status) {
    return (node.isFlow() ? "Flow " : "Job ")
        + node.nestedId()
        + (status == Status.KILLED ? " was killed" : " failed");
  }
}
