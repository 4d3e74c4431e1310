package dev.headway.application.history;

import static java.util.Objects.requireNonNull;

import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * When a running run should end, if each of its remaining jobs takes as long as it usually does.
 *
 * @param usualMillis the usual working time of the flow
 * @param slowJob a job that has already run much longer than usual, so that the end may be later
 */
public record RunEstimate(long endTime, long usualMillis, Optional<String> slowJob) {
  private static final double SLOW_RATIO = 1.5;
  private static final long SLOW_MARGIN_MILLIS = 1000;

  /** There is no estimate while a person has to decide, or if a remaining job has no history. */
  static Optional<RunEstimate> of(
      NodeView flow, Map<String, JobHistory> jobs, long usualMillis, long now) {
    List<NodeView> remaining = remainingJobs(flow).toList();
    if (remaining.stream()
        .anyMatch(job -> !jobs.containsKey(job.nestedId()) || awaitsApproval(job))) {
      return Optional.empty();
    }
    Function<NodeView, JobHistory> historyOf = job -> requireNonNull(jobs.get(job.nestedId()));
    ToLongFunction<NodeView> left =
        job -> Math.max(0, historyOf.apply(job).usualMillis() - elapsed(job, now));
    // The longest path ignores that jobs share slots. The share of the work that is left does not.
    long allWork =
        jobs.values().stream()
            .filter(job -> !job.isWait())
            .mapToLong(JobHistory::usualMillis)
            .sum();
    long workLeft =
        remaining.stream().filter(job -> !historyOf.apply(job).isWait()).mapToLong(left).sum();
    long byShare = (long) ((double) usualMillis * workLeft / Math.max(1, allWork));
    return Optional.of(
        new RunEstimate(
            now + Math.max(longestPath(flow, left), byShare),
            usualMillis,
            remaining.stream()
                .filter(
                    job ->
                        elapsed(job, now)
                            > SLOW_RATIO * historyOf.apply(job).usualMillis() + SLOW_MARGIN_MILLIS)
                .map(NodeView::nestedId)
                .findFirst()));
  }

  private static Stream<NodeView> remainingJobs(NodeView node) {
    if (!isRemaining(node)) {
      return Stream.empty();
    }
    return node.flowId() == null
        ? Stream.of(node)
        : node.nodes().stream().flatMap(RunEstimate::remainingJobs);
  }

  private static boolean isRemaining(NodeView node) {
    return !node.status().isFinal() && node.status() != Status.DISABLED;
  }

  private static boolean awaitsApproval(NodeView job) {
    return job.deferred() != null && job.deferred().approval() != null;
  }

  private static long elapsed(NodeView job, long now) {
    return job.startTime() < 0 ? 0 : now - job.startTime();
  }

  private static long longestPath(NodeView node, ToLongFunction<NodeView> left) {
    if (!isRemaining(node)) {
      return 0;
    }
    if (node.flowId() == null) {
      return left.applyAsLong(node);
    }
    Map<String, Long> ends = new HashMap<>();
    for (NodeView inner : node.nodesInOrder()) {
      long start =
          inner.parents().stream()
              .mapToLong(parent -> ends.getOrDefault(parent, 0L))
              .max()
              .orElse(0);
      ends.put(inner.id(), start + longestPath(inner, left));
    }
    return ends.values().stream().mapToLong(end -> end).max().orElse(0);
  }
}
