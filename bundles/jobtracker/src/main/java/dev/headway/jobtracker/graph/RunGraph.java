package dev.headway.jobtracker.graph;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.project.ConditionParser;
import dev.headway.internal.store.JobRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A flow with its embedded flows expanded, shared by all its runs. The store refers to nodes by
 * index, so their order is part of its format: breadth first, and by name within a flow. A run that
 * has moved to a newer version has a graph of its own, in which its nodes keep their indexes.
 */
public final class RunGraph {
  private final ProjectVersion version;
  private final ProjectDefinition project;
  private final FlowDefinition flow;
  private final Map<String, String> settings;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, Node> byNestedId = new HashMap<>();
  private final List<@Nullable Node> byIndex = new ArrayList<>();
  private final ConditionParser conditions;
  private final ProjectVersion firstVersion;

  /** Refuses a flow that comes to more nodes than the heap has room for. */
  public RunGraph(
      ProjectVersion version,
      ProjectDefinition project,
      FlowDefinition flow,
      ConditionParser conditions,
      long mostNodes) {
    this(version, version, project, flow, conditions, mostNodes, new NodeIndexes(List.of()));
  }

  /** This graph for a run that started on another version, and has these records. */
  public RunGraph forMovedRun(ProjectVersion first, List<JobRecord> records) {
    return new RunGraph(
        version, first, project, flow, conditions, Long.MAX_VALUE, new NodeIndexes(records));
  }

  private RunGraph(
      ProjectVersion version,
      ProjectVersion firstVersion,
      ProjectDefinition project,
      FlowDefinition flow,
      ConditionParser conditions,
      long mostNodes,
      NodeIndexes indexes) {
    this.conditions = conditions;
    this.firstVersion = firstVersion;
    this.version = version;
    this.project = project;
    this.flow = flow;
    this.settings = project.settingsOf(flow);
    add(new Node(flow));
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      if (node.isFlow()) {
        expand(node, indexes);
      }
      if (nodes.size() > mostNodes) {
        throw RefusedException.conflict(
            String.format(
                Locale.ROOT,
                "The flow '%s' comes to more than the %,d nodes that Headway's heap has room for. Start Headway with a larger one, as in HEADWAY_JAVA_OPTIONS=-Xmx4g.",
                flow.id(),
                mostNodes));
      }
    }
  }

  private void add(Node node) {
    nodes.add(node);
    while (byIndex.size() <= node.index()) {
      byIndex.add(null);
    }
    byIndex.set(node.index(), node);
  }

  private void expand(Node container, NodeIndexes indexes) {
    List<Integer> members =
        Arrays.stream(project.members(requireNonNull(project.flows().get(container.flowId()))))
            .boxed()
            .sorted(Comparator.comparing(member -> project.nodes().get(member).name()))
            .toList();
    Map<Integer, Node> placed = new HashMap<>();
    for (Integer member : members) {
      NodeDefinition definition = project.nodes().get(member);
      String condition = definition.condition();
      Node node =
          new Node(
              indexes.take(container.nestedIdOf(definition.name())),
              member,
              container,
              definition,
              condition == null ? null : conditions.parse(condition));
      add(node);
      container.nodes.add(node);
      byNestedId.putIfAbsent(node.nestedId(), node);
      placed.put(member, node);
    }
    // Each pass visits the nodes by name, which leaves the lists that it fills in that order.
    for (Node child : container.nodes) {
      child
          .definition()
          .parents()
          .forEach(parent -> requireNonNull(placed.get(parent)).children.add(child));
    }
    for (Node parent : container.nodes) {
      parent.children.forEach(child -> child.parents.add(parent));
    }
  }

  public ProjectVersion version() {
    return version;
  }

  public ProjectDefinition project() {
    return project;
  }

  public FlowDefinition flow() {
    return flow;
  }

  /** What the flow's files say about the flow as a whole. */
  public Map<String, String> settings() {
    return settings;
  }

  public Node top() {
    return nodes.get(0);
  }

  /** The version that its run was submitted on. */
  public ProjectVersion firstVersion() {
    return firstVersion;
  }

  /** Empty for a node that the run had only in an earlier version. */
  public Optional<Node> at(int index) {
    return index < byIndex.size() ? Optional.ofNullable(byIndex.get(index)) : Optional.empty();
  }

  /** One more than the highest index. */
  public int indexLimit() {
    return byIndex.size();
  }

  /** Every node, the top flow included, each after the flow around it. */
  public List<Node> nodes() {
    return nodes;
  }

  public Optional<Node> find(String nestedId) {
    return Optional.ofNullable(byNestedId.get(nestedId));
  }

  /** The node of that name in the same flow as another. */
  public Optional<Node> sibling(Node node, String name) {
    return find(node.flow().nestedIdOf(name));
  }
}
