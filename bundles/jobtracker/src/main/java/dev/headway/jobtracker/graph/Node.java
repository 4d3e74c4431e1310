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
  public static final String NOOP = "noop";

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

  /** Creates the node of the top flow. */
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

  /** Returns the nested id of a node directly inside this flow. */
  String nestedIdOf(String inner) {
    return isTop() ? inner : nestedId + ":" + inner;
  }

  /** Returns the node's index in the graph. The store identifies the node by this number. */
  public int index() {
    return index;
  }

  /** Returns the position of the node's definition in the project's list of nodes. */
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

  /** Returns the flow that directly contains this node. Must not be called on the top flow. */
  public Node flow() {
    return requireNonNull(flow);
  }

  /** Returns the embedded flows that contain this node, outermost first. */
  public List<Node> embeddingFlows() {
    List<Node> flows = new ArrayList<>();
    for (Node around = flow(); !around.isTop(); around = around.flow()) {
      flows.add(0, around);
    }
    return flows;
  }

  /** Returns the node's definition in the project. Must not be called on the top flow. */
  public NodeDefinition definition() {
    return requireNonNull(definition);
  }

  public Optional<Condition> condition() {
    return Optional.ofNullable(condition);
  }

  public Condition.Macro macro() {
    return condition == null ? Condition.Macro.ALL_SUCCESS : condition.macro();
  }

  /** Returns the parents sorted by name, which is the order in which their outputs are merged. */
  public List<Node> parents() {
    return parents;
  }

  /** Returns the children, sorted by name. */
  public List<Node> children() {
    return children;
  }

  /** Returns the nodes directly inside this flow, sorted by name. */
  public List<Node> nodes() {
    return nodes;
  }

  /**
   * Returns whether this is a job that starts processes, and so can read and write the run's
   * directory.
   */
  public boolean startsProcesses() {
    return !isFlow() && !definition().type().equals(NOOP);
  }

  /**
   * Returns whether neither this node nor a flow that contains it is among the disabled nested ids.
   */
  public boolean isEnabled(Set<String> disabled) {
    return isTop() || (!disabled.contains(nestedId) && flow().isEnabled(disabled));
  }
}
