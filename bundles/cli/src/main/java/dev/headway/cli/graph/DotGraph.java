package dev.headway.cli.graph;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.report.TextFormat;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.FlowOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a flow in Graphviz's DOT language, with each embedded flow as a cluster. */
final class DotGraph {

  private final FlowOrder order;
  private final List<String> lines = new ArrayList<>();

  private DotGraph(FlowOrder order) {
    this.order = order;
  }

  static List<String> of(String name, FlowOrder order) {
    DotGraph graph = new DotGraph(order);
    graph.lines.addAll(
        List.of(
            "digraph " + quoted(name) + " {",
            "  compound=true;",
            "  node [shape=box, style=rounded];"));
    graph.addNodes(null, "  ");
    // An edge inside a cluster would pull both of its ends into that cluster.
    order
        .all()
        .values()
        .forEach(
            node ->
                node.parents()
                    .forEach(
                        parent -> graph.addEdge(requireNonNull(order.all().get(parent)), node)));
    graph.lines.add("}");
    return graph.lines;
  }

  private void addNodes(@Nullable FlowNode flow, String indent) {
    for (FlowNode node : order.nodesIn(flow)) {
      // Graphviz reads HTML entities in a label.
      String label = "label=" + quoted(node.definition().name().replace("&", "&amp;"));
      if (node.isJob()) {
        lines.add(indent + quoted(node.nestedId()) + " [" + label + "];");
      } else {
        lines.add(indent + "subgraph " + clusterOf(node) + " {");
        lines.add(indent + "  " + label + ";");
        addNodes(node, indent + "  ");
        lines.add(indent + "}");
      }
    }
  }

  /** DOT has no edge to a cluster, so the edge goes to a job inside and is cut at the border. */
  private void addEdge(FlowNode parent, FlowNode child) {
    List<String> attributes = new ArrayList<>();
    if (!parent.isJob()) {
      attributes.add("ltail=" + clusterOf(parent));
    }
    if (!child.isJob()) {
      attributes.add("lhead=" + clusterOf(child));
    }
    String condition = child.definition().condition();
    if (condition != null) {
      attributes.add(
          "style=dashed, label=" + quoted(TextFormat.oneLine(condition).replace("&", "&amp;")));
    }
    lines.add(
        "  %s -> %s%s;"
            .formatted(
                quoted(order.outputSources(parent).findFirst().orElseThrow().nestedId()),
                quoted(firstJobOf(child).nestedId()),
                attributes.isEmpty() ? "" : " [" + String.join(", ", attributes) + "]"));
  }

  private FlowNode firstJobOf(FlowNode node) {
    return node.isJob() ? node : firstJobOf(order.nodesIn(node).get(0));
  }

  private static String clusterOf(FlowNode flow) {
    return quoted("cluster_" + flow.nestedId());
  }

  private static String quoted(String text) {
    return '"' + TextFormat.printable(text).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
