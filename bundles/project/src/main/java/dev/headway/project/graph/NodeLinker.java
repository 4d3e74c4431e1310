package dev.headway.project.graph;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import dev.headway.project.text.MessageText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Resolves the names of dependencies to positions, one group of siblings at a time, and collects a
 * project's nodes.
 */
public final class NodeLinker {
  private final FlowFormat format;
  private final Findings findings;
  private final ConditionCheck conditions;
  private final List<NodeDefinition> nodes = new ArrayList<>();
  private final Quota dependencyCount =
      new Quota(ProjectSizeLimits.DEPENDENCIES, "dependencies").checkingHeap(true);

  public NodeLinker(FlowFormat format, Findings findings) {
    this.format = format;
    this.findings = findings;
    this.conditions = new ConditionCheck(format, findings);
  }

  public List<NodeDefinition> nodes() {
    return Collections.unmodifiableList(nodes);
  }

  /** Adds the siblings in order, and returns the positions of those that nothing depends on. */
  public List<Integer> link(List<NodeDraft> siblings) {
    int first = nodes.size();
    Map<String, Integer> indexes = indexByName(siblings);
    int[][] parents = new int[siblings.size()][];
    boolean[] hasChildren = new boolean[siblings.size()];
    for (int index = 0; index < siblings.size(); index++) {
      parents[index] = parentsOf(siblings.get(index), indexes);
      List<Integer> positions = new ArrayList<>(parents[index].length);
      for (int parent : parents[index]) {
        hasChildren[parent] = true;
        positions.add(first + parent);
      }
      nodes.add(siblings.get(index).withParents(List.copyOf(positions)));
    }
    DependencyGraph graph = new DependencyGraph(parents);
    for (List<Integer> cycle : graph.cycles()) {
      reportCycle(cycle.stream().map(siblings::get).toList());
    }
    List<Integer> ends = new ArrayList<>();
    for (int index = 0; index < siblings.size(); index++) {
      conditions.check(siblings.get(index), index, indexes, graph);
      if (!hasChildren[index]) {
        ends.add(first + index);
      }
    }
    return List.copyOf(ends);
  }

  private Map<String, Integer> indexByName(List<NodeDraft> siblings) {
    Map<String, Integer> indexes = new HashMap<>();
    for (int index = 0; index < siblings.size(); index++) {
      NodeDraft node = siblings.get(index);
      Integer earlier = indexes.putIfAbsent(node.name(), index);
      if (earlier != null) {
        findings.error(
            node.location(),
            "The name %s is already used at %s. Rename one of the two."
                .formatted(quote(node.name()), siblings.get(earlier).location()));
      }
    }
    return indexes;
  }

  private int[] parentsOf(NodeDraft node, Map<String, Integer> indexes) {
    dependencyCount.use(node.dependencies().size(), node.location());
    int[] parents = new int[node.dependencies().size()];
    int found = 0;
    for (Property dependency : node.dependencies()) {
      String name = dependency.value();
      Integer parent = indexes.get(name);
      if (parent == null) {
        findings.error(
            dependency.origin(),
            "%s lists %s, but no %s has that name. %s"
                .formatted(
                    quote(format.dependencyKey()), quote(name), format.sibling(), adviceOn(name)),
            name,
            indexes.keySet());
      } else if (name.equals(node.name())) {
        findings.error(
            dependency.origin(),
            "%s depends on itself. Remove it from its own %s."
                .formatted(quote(name), quote(format.dependencyKey())));
      } else {
        parents[found++] = parent;
      }
    }
    return Arrays.copyOf(parents, found);
  }

  private String adviceOn(String name) {
    if (name.contains("${")) {
      return "Write the name itself: ${...} is not replaced in this key.";
    }
    if (!MessageText.commentAdvice(name).isEmpty()) {
      return MessageText.commentAdvice(name).strip();
    }
    if (name.endsWith(".job")) {
      return "Leave out '.job'.";
    }
    if (name.chars().anyMatch(character -> " ,;，、".indexOf(character) >= 0)) {
      return format == FlowFormat.FLOW_1
          ? "Put a plain comma between names, and a comment on a line of its own."
          : "Give each name a list item of its own.";
    }
    return "Correct the name, or remove it.";
  }

  private void reportCycle(List<NodeDraft> cycle) {
    String second = cycle.get(1).name();
    Property link =
        cycle.get(0).dependencies().stream()
            .filter(name -> name.value().equals(second))
            .findFirst()
            .orElseThrow();
    findings.error(
        link.origin(),
        String.format(
            "%s makes a cycle, in which each waits for the next: %s. Remove one of these"
                + " dependencies.",
            quote(format.dependencyKey()),
            MessageText.cycle(cycle.stream().map(NodeDraft::name).toList())));
  }
}
