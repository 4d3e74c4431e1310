package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Condition;
import dev.headway.jobtracker.graph.Node;
import java.util.Set;

/** What the failure of a node means for the flows around it. */
public final class Failures {
  private Failures() {}

  static boolean hasFailed(Job job) {
    return job.status == Status.FAILED || job.status == Status.KILLED;
  }

  /** Whether the run goes on if the node fails: it has children, and none needs its success. */
  static boolean letsRunGoOn(Node node) {
    return !node.children().isEmpty()
        && node.children().stream()
            .noneMatch(child -> child.macro() == Condition.Macro.ALL_SUCCESS);
  }

  /** Whether it has failed in a way that cuts off what comes after its flow. */
  static boolean failsItsFlow(Run run, Job job) {
    return job.node.isFlow()
        ? job.status == Status.FAILED && job.carriesFailure
        : hasFailed(job) && (!letsRunGoOn(job.node) || failedByCondition(run, job));
  }

  /**
   * Whether the run went on after its failure, but no child was there for that case. {@code
   * all_done} is for a clean-up, which says nothing about whether the failure is acceptable.
   */
  static boolean isUnhandled(Run run, Job job) {
    return hasFailed(job)
        && job.carriesFailure
        && !job.node.isTop()
        && letsRunGoOn(job.node)
        && job.node.children().stream()
            .noneMatch(
                child ->
                    child.macro() != Condition.Macro.ALL_DONE
                        && run.job(child).status != Status.CANCELLED);
  }

  /** Whether it never started, because its condition cannot be evaluated. */
  public static boolean failedByCondition(Run run, Job job) {
    return job.status == Status.FAILED
        && job.node.condition().isPresent()
        && Admission.of(run, job, false) instanceof Admission.Fail;
  }

  /**
   * The {@code all_done} nodes that started after a failure, and all that comes after them. They
   * ran without the work of what failed, so a retry repeats them.
   */
  public static Set<Job> ranPastFailure(Run run) {
    return Reach.downstream(
        run,
        run.jobs().stream()
            .filter(job -> job.node.macro() == Condition.Macro.ALL_DONE && !job.awaitsTurn())
            .filter(job -> job.status != Status.CANCELLED)
            .filter(
                job -> job.node.parents().stream().anyMatch(node -> run.job(node).carriesFailure))
            .toList());
  }

  static String blame(Node node, Status status) {
    return (node.isFlow() ? "Flow " : "Job ")
        + node.nestedId()
        + (status == Status.KILLED ? " was killed" : " failed");
  }
}
