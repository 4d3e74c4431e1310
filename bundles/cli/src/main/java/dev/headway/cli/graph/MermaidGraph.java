package dev.headway.cli.graph;

import dev.headway.cli.report.TextFormat;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.FlowOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a flow as a Mermaid flowchart. Nodes get generated ids, because a name can be any text.
 */
final class MermaidGraph {

  private static final Pattern MARKUP = Pattern.compile("[^\\p{L}\\p{N} .,_-]");

  private final FlowOrder order;
  private final Map<String, String> ids = new HashMap<>();
  private final List<String> lines = new ArrayList<>(List.of("flowchart TD"));

  private MermaidGraph(FlowOrder order) {
    this.order = order;
  }

  static List<String> of(FlowOrder order) {
    MermaidGraph graph = new MermaidGraph(order);
    graph.addNodes(null, "  ");
    return graph.lines;
  }

  private void addNodes(@Nullable FlowNode flow, String indent) {
    for (FlowNode node : order.nodesIn(flow)) {
      String id = "n" + ids.size();
      ids.put(node.nestedId(), id);
      String shape = id + "[" + quoted(node.definition().name()) + "]";
      if (node.isJob()) {
        lines.add(indent + shape);
      } else {
        lines.add(indent + "subgraph " + shape);
        addNodes(node, indent + "  ");
        lines.add(indent + "end");
      }
      String condition = node.definition().condition();
      node.parents()
          .forEach(
              parent ->
                  lines.add(
                      indent
                          + ids.get(parent)
                          + (condition == null ? " --> " : " -.->|" + quoted(condition) + "| ")
                          + id));
    }
  }

  /** Mermaid reads HTML and Markdown in a label, so any other character becomes an entity code. */
  private static String quoted(String text) {
    return '"'
        + MARKUP
            .matcher(TextFormat.oneLine(text))
            .replaceAll(found -> "#" + found.group().codePointAt(0) + ";")
        + '"';
  }
}
