package dev.headway.internal.project;

import static java.util.Objects.requireNonNull;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.ToLongBiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes of a flow, in an order in which each comes after those that it depends on. */
public final class FlowOrder {

  private final Map<String, FlowNode> nodes;

  /** The sorted nodes of each embedded flow by its nested id, and of the top flow by "". */
  private final Map<String, List<FlowNode>> levels = new HashMap<>();

  public FlowOrder(ProjectDefinition project, FlowDefinition flow) {
    nodes = FlowNode.allIn(project, flow);
    nodes
        .values()
        .forEach(
            node ->
                levels.computeIfAbsent(idOf(node.enclosing()), any -> new ArrayList<>()).add(node));
    levels.replaceAll((id, siblings) -> sorted(siblings));
  }

  private static String idOf(@Nullable FlowNode flow) {
    return flow == null ? "" : flow.nestedId();
  }

  /** Keeps the order of the definitions as far as the dependencies allow. */
  private static List<FlowNode> sorted(List<FlowNode> siblings) {
    Map<String, List<Integer>> children = new HashMap<>();
    int[] unplacedParents = new int[siblings.size()];
    Queue<Integer> ready = new PriorityQueue<>();
    for (int index = 0; index < siblings.size(); index++) {
      for (String parent : siblings.get(index).parents()) {
        children.computeIfAbsent(parent, any -> new ArrayList<>()).add(index);
        unplacedParents[index]++;
      }
      if (unplacedParents[index] == 0) {
        ready.add(index);
      }
    }
    List<FlowNode> sorted = new ArrayList<>();
    while (!ready.isEmpty()) {
      FlowNode next = siblings.get(ready.remove());
      sorted.add(next);
      for (int child : children.getOrDefault(next.nestedId(), List.of())) {
        if (--unplacedParents[child] == 0) {
          ready.add(child);
        }
      }
    }
    return sorted;
  }

  /** Returns every node by nested id. An embedded flow comes before its own nodes. */
  public Map<String, FlowNode> all() {
    return nodes;
  }

  public Stream<FlowNode> jobs() {
    return nodes.values().stream().filter(FlowNode::isJob);
  }

  /** Returns the nodes directly inside an embedded flow, or with null those of the top flow. */
  public List<FlowNode> nodesIn(@Nullable FlowNode flow) {
    return levels.getOrDefault(idOf(flow), List.of());
  }

  /** Returns the jobs whose outputs are a node's outputs: itself, or a flow's end nodes by name. */
  public Stream<FlowNode> outputSources(FlowNode node) {
    if (node.isJob()) {
      return Stream.of(node);
    }
    Set<String> parents =
        nodesIn(node).stream()
            .flatMap(inner -> inner.parents().stream())
            .collect(Collectors.toSet());
    return nodesIn(node).stream()
        .filter(inner -> !parents.contains(inner.nestedId()))
        .sorted(Comparator.comparing(FlowNode::nestedId))
        .flatMap(this::outputSources);
  }

  /** Returns the jobs whose outputs a job gets. */
  public Stream<FlowNode> inputSources(FlowNode job) {
    return job.withEnclosing()
        .flatMap(node -> node.parents().stream())
        .map(parent -> requireNonNull(nodes.get(parent)))
        .flatMap(this::outputSources);
  }

  /**
   * Visits the jobs in order. Each is given the largest number that was returned for a job directly
   * upstream of it, or 0.
   */
  public void propagate(ToLongBiFunction<FlowNode, Long> visitor) {
    propagate(null, 0, visitor);
  }

  private long propagate(
      @Nullable FlowNode flow, long incoming, ToLongBiFunction<FlowNode, Long> visitor) {
    Map<String, Long> values = new HashMap<>();
    for (FlowNode node : nodesIn(flow)) {
      long upstream =
          node.parents().stream()
              .mapToLong(parent -> values.getOrDefault(parent, 0L))
              .reduce(incoming, Math::max);
      values.put(
          node.nestedId(),
          node.isJob() ? visitor.applyAsLong(node, upstream) : propagate(node, upstream, visitor));
    }
    return values.values().stream().reduce(incoming, Math::max);
  }
}
