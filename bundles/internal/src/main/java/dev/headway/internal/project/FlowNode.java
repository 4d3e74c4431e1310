package dev.headway.internal.project;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node at one place in a flow. A Flow 1.0 flow that is embedded twice gives each of its nodes two
 * places.
 *
 * @param enclosing the embedded flow that directly contains the node, or null at the top level
 * @param parents the nested ids of the nodes that it depends on
 */
public record FlowNode(
    String nestedId,
    NodeDefinition definition,
    @Nullable FlowNode enclosing,
    List<String> parents) {

  /** Returns all the nodes of a flow by nested id. An embedded flow comes before its own nodes. */
  public static Map<String, FlowNode> allIn(ProjectDefinition project, FlowDefinition flow) {
    Map<String, FlowNode> nodes = new LinkedHashMap<>();
    collect(project, flow, null, nodes);
    return nodes;
  }

  private static void collect(
      ProjectDefinition project,
      FlowDefinition flow,
      @Nullable FlowNode enclosing,
      Map<String, FlowNode> nodes) {
    String prefix = enclosing == null ? "" : enclosing.nestedId + ":";
    for (int member : project.members(flow)) {
      NodeDefinition definition = project.nodes().get(member);
      FlowNode node =
          new FlowNode(
              prefix + definition.name(),
              definition,
              enclosing,
              definition.parents().stream()
                  .map(parent -> prefix + project.nodes().get(parent).name())
                  .toList());
      nodes.put(node.nestedId, node);
      project.embeddedFlow(definition).ifPresent(inner -> collect(project, inner, node, nodes));
    }
  }

  public boolean isJob() {
    return definition.flowId() == null;
  }

  /** Returns this node, followed by the embedded flows around it from the innermost outwards. */
  public Stream<FlowNode> withEnclosing() {
    return Stream.iterate(this, Objects::nonNull, FlowNode::enclosing);
  }

  /** Returns whether this node or a flow around it has one of the nested ids. */
  public boolean isWithin(Collection<String> nestedIds) {
    return withEnclosing().anyMatch(node -> nestedIds.contains(node.nestedId));
  }
}
