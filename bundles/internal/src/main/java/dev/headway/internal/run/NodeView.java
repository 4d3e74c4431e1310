package dev.headway.internal.run;

import dev.headway.core.run.Status;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.DeferredWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job or a flow within a run.
 *
 * @param nestedId its path below the top flow, joined by colons
 * @param type null for the top flow
 * @param flowId null for a job
 * @param description null unless its file gives one
 * @param attempt from 0
 * @param reason one sentence that says why it waits, why it did not succeed, or which failures a
 *     successful flow tolerated
 * @param worker the worker of its current attempt
 * @param version the project version that its current attempt ran on, or 0 if that has not started
 * @param details the details of its current attempt
 * @param deferred what the JobTracker waits for, or waited for, in its current attempt
 * @param outputs what it passes to its children, with no secret masked
 * @param nodes the nodes of a flow
 */
public record NodeView(
    String id,
    String nestedId,
    @Nullable String type,
    @Nullable String flowId,
    List<String> parents,
    @Nullable String condition,
    @Nullable String description,
    Status status,
    int attempt,
    long startTime,
    long endTime,
    long updateTime,
    @Nullable String reason,
    @Nullable String worker,
    int version,
    AttemptDetails details,
    @Nullable DeferredWork deferred,
    List<PastAttempt> pastAttempts,
    Map<String, String> outputs,
    List<NodeView> nodes) {

  /** An attempt that was followed by a retry. */
  public record PastAttempt(
      int attempt,
      Status status,
      long startTime,
      long endTime,
      String worker,
      int version,
      AttemptDetails details) {}

  /** The jobs at any depth below this flow, or this job alone. */
  public Stream<NodeView> jobs() {
    return flowId == null ? Stream.of(this) : nodes.stream().flatMap(NodeView::jobs);
  }

  /** The nodes of this flow, each after its parents. */
  public List<NodeView> nodesInOrder() {
    Map<String, List<NodeView>> children = new HashMap<>();
    Map<String, Integer> unseenParents = new HashMap<>();
    List<NodeView> ordered = new ArrayList<>();
    for (NodeView node : nodes) {
      unseenParents.put(node.id(), node.parents().size());
      node.parents()
          .forEach(parent -> children.computeIfAbsent(parent, any -> new ArrayList<>()).add(node));
      if (node.parents().isEmpty()) {
        ordered.add(node);
      }
    }
    for (int next = 0; next < ordered.size(); next++) {
      for (NodeView child : children.getOrDefault(ordered.get(next).id(), List.of())) {
        if (unseenParents.merge(child.id(), -1, Integer::sum) == 0) {
          ordered.add(child);
        }
      }
    }
    return ordered;
  }

  /** The nodes below this flow that failed by themselves, and not through a node inside them. */
  public Stream<NodeView> failures() {
    return nodes.stream()
        .flatMap(
            node -> {
              List<NodeView> inner = node.failures().toList();
              return inner.isEmpty() && node.status == Status.FAILED
                  ? Stream.of(node)
                  : inner.stream();
            });
  }
}
