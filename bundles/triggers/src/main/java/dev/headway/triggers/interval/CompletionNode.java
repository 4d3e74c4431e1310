package dev.headway.triggers.interval;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.Condition;
import dev.headway.internal.project.ConditionParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A node of a flow, with the information that decides whether it has to succeed. All names are
 * nested ids.
 *
 * @param reads the nodes whose outputs its condition uses
 * @param inner for an embedded flow, its nodes; for a job, null
 */
record CompletionNode(
    String id,
    List<String> parents,
    Condition.Macro macro,
    List<String> reads,
    @Nullable List<CompletionNode> inner) {
  /** Returns the nodes directly inside a flow, each after its parents. */
  static List<CompletionNode> of(
      ProjectDefinition project, FlowDefinition flow, String prefix, ConditionParser parser) {
    Map<Integer, List<Integer>> children = new HashMap<>();
    Map<Integer, Integer> unplacedParents = new HashMap<>();
    Deque<Integer> ready = new ArrayDeque<>();
    for (int member : project.members(flow)) {
      List<Integer> parents = project.nodes().get(member).parents();
      parents.forEach(
          parent -> children.computeIfAbsent(parent, any -> new ArrayList<>()).add(member));
      unplacedParents.put(member, parents.size());
      if (parents.isEmpty()) {
        ready.add(member);
      }
    }
    List<CompletionNode> nodes = new ArrayList<>();
    while (!ready.isEmpty()) {
      int member = ready.remove();
      nodes.add(of(project, project.nodes().get(member), prefix, parser));
      for (int child : children.getOrDefault(member, List.of())) {
        if (unplacedParents.merge(child, -1, Integer::sum) == 0) {
          ready.add(child);
        }
      }
    }
    return nodes;
  }

  private static CompletionNode of(
      ProjectDefinition project, NodeDefinition node, String prefix, ConditionParser parser) {
    String id = prefix + node.name();
    Optional<Condition> condition = Optional.ofNullable(node.condition()).map(parser::parse);
    return new CompletionNode(
        id,
        node.parents().stream().map(parent -> prefix + project.nodes().get(parent).name()).toList(),
        condition.map(Condition::macro).orElse(Condition.Macro.ALL_SUCCESS),
        condition.stream()
            .flatMap(any -> any.outputs().stream())
            .map(output -> prefix + output.job())
            .toList(),
        project.embeddedFlow(node).map(flow -> of(project, flow, id + ":", parser)).orElse(null));
  }
}
