package dev.headway.jobtracker.graph;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.project.ConditionParser;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A flow with its embedded flows expanded, shared by all its runs. The store refers to nodes by
 * position, so their order is part of its format: breadth first, and by name within a flow.
 */
public final class RunGraph {
  private final ProjectVersion version;
  private final ProjectDefinition project;
  private final FlowDefinition flow;
  private final Map<String, String> settings;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, Node> byNestedId = new HashMap<>();

  /** Refuses a flow that comes to more nodes than the heap has room for. */
  public RunGraph(
      ProjectVersion version,
      ProjectDefinition project,
      FlowDefinition flow,
      ConditionParser conditions,
      long mostNodes) {
    this.version = version;
    this.project = project;
    this.flow = flow;
    this.settings = project.settingsOf(flow);
    nodes.add(new Node(flow));
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      if (node.isFlow()) {
        expand(node, conditions);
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

  private void expand(Node container, ConditionParser conditions) {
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
              nodes.size(),
              member,
              container,
              definition,
              condition == null ? null : conditions.parse(condition));
      nodes.add(node);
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

  /** Every node, the top flow included, by position. */
  public List<Node> nodes() {
    return nodes;
  }

  public Optional<Node> find(String nestedId) {
    return Optional.ofNullable(byNestedId.get(nestedId));
  }

  /** The node of that name in the same flow as another. */
  public Optional<Node> sibling(Node node, String name) {
    return find(node.flow().isTop() ? name : node.flow().nestedId() + ":" + name);
  }
}
