package dev.headway.jobtracker.graph;

import static java.util.Objects.requireNonNull;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.internal.project.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job or a flow at one place in a {@link RunGraph}. It does not change once the graph is built.
 */
public final class Node {
  private final int index;
  private final int position;
  private final String name;
  private final String nestedId;
  private final @Nullable Node flow;
  private final @Nullable NodeDefinition definition;
  private final @Nullable String flowId;
  private final @Nullable Condition condition;

  final List<Node> parents = new ArrayList<>();
  final List<Node> children = new ArrayList<>();
  final List<Node> nodes = new ArrayList<>();

  /** The top flow. */
  Node(FlowDefinition top) {
    index = 0;
    position = -1;
    name = top.id();
    nestedId = top.id();
    flow = null;
    definition = null;
    flowId = top.id();
    condition = null;
  }

  Node(
      int index,
      int position,
      Node flow,
      NodeDefinition definition,
      @Nullable Condition condition) {
    this.index = index;
    this.position = position;
    this.name = definition.name();
    this.nestedId = flow.nestedIdOf(name);
    this.flow = flow;
    this.definition = definition;
    this.flowId = definition.flowId();
    this.condition = condition;
  }

  /** The nested id of a node directly inside this flow. */
  String nestedIdOf(String inner) {
    return isTop() ? inner : nestedId + ":" + inner;
  }

  /** Its number in the graph, under which the store keeps it. */
  public int index() {
    return index;
  }

  /** Where its definition is in the project's nodes. */
  public int position() {
    return position;
  }

  public String name() {
    return name;
  }

  public String nestedId() {
    return nestedId;
  }

  public boolean isTop() {
    return flow == null;
  }

  public boolean isFlow() {
    return flowId != null;
  }

  public @Nullable String flowId() {
    return flowId;
  }

  /** The flow directly around it. The top flow has none. */
  public Node flow() {
    return requireNonNull(flow);
  }

  /** The embedded flows around it, outermost first. */
  public List<Node> embeddingFlows() {
    List<Node> flows = new ArrayList<>();
    for (Node around = flow(); !around.isTop(); around = around.flow()) {
      flows.add(0, around);
    }
    return flows;
  }

  /** What the project says about it. The top flow has none. */
  public NodeDefinition definition() {
    return requireNonNull(definition);
  }

  public Optional<Condition> condition() {
    return Optional.ofNullable(condition);
  }

  public Condition.Macro macro() {
    return condition == null ? Condition.Macro.ALL_SUCCESS : condition.macro();
  }

  /** By name, which is the order in which their outputs are laid over each other. */
  public List<Node> parents() {
    return parents;
  }

  /** By name. */
  public List<Node> children() {
    return children;
  }

  /** A flow's own nodes, by name. */
  public List<Node> nodes() {
    return nodes;
  }

  /** Whether it is a job that can read and write the run's directory. */
  public boolean startsProcesses() {
    return !isFlow() && !definition().type().equals("noop");
  }

  /** Whether neither it nor a flow around it is among these nested ids. */
  public boolean isEnabled(Set<String> disabled) {
    return isTop() || (!disabled.contains(nestedId) && flow().isEnabled(disabled));
  }
}
