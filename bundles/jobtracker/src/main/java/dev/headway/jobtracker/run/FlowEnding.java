package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Condition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The final status of a flow whose nodes have all ended.
 *
 * @param carriesFailure whether downstream nodes treat the flow as a failure
 */
record FlowEnding(Status status, boolean carriesFailure, @Nullable String reason) {

  static FlowEnding of(Run run, JobState flow) {
    if (flow.status == Status.FAILED_FINISHING) {
      boolean isOverdue =
          flow.node.isTop()
              && run.jobs().stream()
                  .anyMatch(job -> job.status == Status.KILLED && run.wasKilledBySla(job));
      return new FlowEnding(isOverdue ? Status.KILLED : Status.FAILED, true, flow.reason);
    }
    if (flow.status == Status.KILLING) {
      return new FlowEnding(Status.KILLED, true, flow.reason);
    }
    // A flow that was reopened to rerun one job may still contain another job that failed.
    return flow.node.nodes().stream()
        .map(run::job)
        .filter(job -> FailureRules.failsItsFlow(run, job))
        .findFirst()
        .map(
            job ->
                new FlowEnding(
                    Status.FAILED, true, FailureRules.describeFailure(job.node, job.status) + "."))
        .orElseGet(() -> ofUnstoppedFlow(run, flow));
  }

  /** Computes the ending of a flow that no failure has stopped. */
  private static FlowEnding ofUnstoppedFlow(Run run, JobState flow) {
    List<JobState> inside = descendants(run, flow).toList();
    List<JobState> unhandled =
        inside.stream().filter(job -> FailureRules.isUnhandled(run, job)).toList();
    // An end node that was cancelled by its condition is not a failure. One that was cancelled
    // because of an upstream failure is.
    Optional<JobState> cutOff = endNodes(run, flow).filter(job -> job.carriesFailure).findFirst();
    boolean hasCleanUp =
        unhandled.stream()
            .flatMap(job -> job.node.children().stream())
            .anyMatch(child -> child.macro() == Condition.Macro.ALL_DONE);
    if (cutOff.isPresent() && !(flow.node.isTop() && hasCleanUp)) {
      return new FlowEnding(
          Status.KILLED,
          true,
          "A failure kept %s from finishing.".formatted(cutOff.get().node.nestedId()));
    }
    return unhandled.stream()
        .findFirst()
        .map(
            job ->
                new FlowEnding(
                    Status.FAILED,
                    flow.node.isTop(),
                    FailureRules.describeFailure(job.node, job.status)
                        + ". The jobs after it ran, but all_done does not make up for a failure."))
        .orElseGet(() -> new FlowEnding(Status.SUCCEEDED, false, toleratedFailures(inside)));
  }

  static Stream<JobState> endNodes(Run run, JobState flow) {
    return flow.node.nodes().stream().filter(node -> node.children().isEmpty()).map(run::job);
  }

  private static Stream<JobState> descendants(Run run, JobState flow) {
    return flow.node.nodes().stream()
        .map(run::job)
        .flatMap(
            job ->
                job.node.isFlow()
                    ? Stream.concat(Stream.of(job), descendants(run, job))
                    : Stream.of(job));
  }

  private static @Nullable String toleratedFailures(List<JobState> inside) {
    List<JobState> failed =
        inside.stream()
            .filter(job -> !job.node.isFlow())
            .filter(job -> FailureRules.hasFailed(job) || job.status == Status.FAILED_SUCCEEDED)
            .toList();
    return failed.isEmpty()
        ? null
        : "It succeeded although %s failed.".formatted(GraphTraversal.names(failed));
  }
}
