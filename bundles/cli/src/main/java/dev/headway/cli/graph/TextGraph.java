package dev.headway.cli.graph;

import static java.util.Objects.requireNonNullElse;

import dev.headway.cli.report.TableLayout;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.FlowOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws a flow with a row for each node, from top to bottom. A node's line runs down its lane until
 * its last child, and branches off to each child on the way.
 */
final class TextGraph {

  /** With more lanes the drawing is unreadable, so the parents are listed instead. */
  private static final int MAX_LANES = 24;

  private static final char NODE = '●';

  /** The node whose line is in each lane, or null for a free lane. */
  private final List<@Nullable String> lanes = new ArrayList<>();

  private final Map<String, Integer> undrawnChildren = new HashMap<>();

  private TextGraph(List<FlowNode> siblings) {
    siblings.forEach(
        node -> node.parents().forEach(parent -> undrawnChildren.merge(parent, 1, Integer::sum)));
  }

  /** Draws the top flow, and then each embedded flow under its own heading. */
  static List<String> of(FlowDefinition flow, FlowOrder order) {
    List<String> lines = new ArrayList<>();
    lines.add(
        TextFormat.oneLine(flow.id())
            + (flow.description() == null ? "" : ": " + TextFormat.oneLine(flow.description())));
    lines.addAll(draw(order.nodesIn(null)));
    order.all().values().stream()
        .filter(node -> !node.isJob())
        .forEach(
            inner -> {
              lines.add("");
              lines.add("Inside " + TextFormat.oneLine(inner.nestedId()));
              lines.addAll(draw(order.nodesIn(inner)));
            });
    return lines;
  }

  private static List<String> draw(List<FlowNode> siblings) {
    TextGraph graph = new TextGraph(siblings);
    List<List<String>> rows = new ArrayList<>();
    for (FlowNode node : siblings) {
      if (!rows.isEmpty()) {
        rows.add(
            List.of(
                graph.lanes.stream()
                    .map(lane -> lane == null ? " " : "│")
                    .collect(Collectors.joining(" "))
                    .stripTrailing()));
      }
      rows.add(cells(graph.rowOf(node), node, ""));
      if (graph.lanes.size() > MAX_LANES) {
        return TableLayout.align(
            "",
            siblings.stream()
                .map(any -> cells(String.valueOf(NODE), any, afterParents(any)))
                .toList());
      }
    }
    return TableLayout.align("", rows);
  }

  private static String afterParents(FlowNode node) {
    int prefix = node.nestedId().length() - node.definition().name().length();
    return node.parents().isEmpty()
        ? ""
        : "after "
            + TextFormat.list(
                node.parents().stream()
                    .map(parent -> TextFormat.oneLine(parent.substring(prefix)))
                    .toList());
  }

  private static List<String> cells(String drawing, FlowNode node, String parents) {
    NodeDefinition definition = node.definition();
    return List.of(
        drawing,
        TextFormat.oneLine(definition.name()),
        TextFormat.oneLine(definition.type()),
        Stream.of(
                parents,
                definition.condition() == null
                    ? ""
                    : "if " + TextFormat.oneLine(definition.condition()),
                TextFormat.oneLine(requireNonNullElse(definition.description(), "")))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("  ")));
  }

  private String rowOf(FlowNode node) {
    SortedSet<Integer> joined = new TreeSet<>();
    SortedSet<Integer> ending = new TreeSet<>();
    for (String parent : node.parents()) {
      joined.add(lanes.indexOf(parent));
      if (undrawnChildren.merge(parent, -1, Integer::sum) == 0) {
        ending.add(lanes.indexOf(parent));
      }
    }
    int own = ending.isEmpty() ? freeLane() : ending.first();
    joined.add(own);
    StringBuilder row = new StringBuilder();
    for (int lane = 0; lane < lanes.size(); lane++) {
      boolean hasLeft = lane > joined.first() && lane <= joined.last();
      boolean hasRight = lane >= joined.first() && lane < joined.last();
      if (lane == own) {
        row.append(NODE);
      } else if (joined.contains(lane)) {
        row.append((ending.contains(lane) ? "╰┴╯" : "├┼┤").charAt(!hasLeft ? 0 : hasRight ? 1 : 2));
      } else {
        row.append(lanes.get(lane) != null ? '│' : hasLeft ? '─' : ' ');
      }
      row.append(hasRight ? '─' : ' ');
    }
    ending.forEach(lane -> lanes.set(lane, null));
    lanes.set(own, undrawnChildren.containsKey(node.nestedId()) ? node.nestedId() : null);
    return row.toString().stripTrailing();
  }

  private int freeLane() {
    if (!lanes.contains(null)) {
      lanes.add(null);
    }
    return lanes.indexOf(null);
  }
}
