package dev.headway.project.comparison;

import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.Condition;
import dev.headway.project.condition.DefaultConditionParser;
import dev.headway.project.condition.ParsedCondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Finds the conditions and dependencies that give a run another result than in Azkaban. */
record GraphComparison(ProjectDefinition project, BiConsumer<Difference, Location> found) {

  void compare() {
    Map<Integer, List<NodeDefinition>> children = new HashMap<>();
    for (NodeDefinition node : project.nodes()) {
      node.parents()
          .forEach(parent -> children.computeIfAbsent(parent, any -> new ArrayList<>()).add(node));
      if (conditionOf(node).filter(ParsedCondition::needsNumericOutput).isPresent()) {
        found.accept(Difference.NUMBER_COMPARISON, node.location());
      }
    }
    children.forEach((position, all) -> compareParent(project.nodes().get(position), all));
    project.flows().values().stream()
        .flatMap(flow -> flow.endNodes().stream())
        .map(project.nodes()::get)
        .filter(
            end -> conditionOf(end).filter(GraphComparison::canBeUnmetWithoutFailure).isPresent())
        .forEach(end -> found.accept(Difference.CONDITIONAL_END, end.location()));
  }

  private void compareParent(NodeDefinition parent, List<NodeDefinition> children) {
    if (project.embeddedFlow(parent).filter(inner -> inner.endNodes().size() > 1).isPresent()) {
      found.accept(Difference.OUTPUTS_OF_END_NODES, parent.location());
    }
    if (parent.flowId() == null
        && !parent.type().equals("noop")
        && children.stream()
            .allMatch(
                child ->
                    conditionOf(child)
                        .filter(condition -> condition.macro() == Condition.Macro.ALL_DONE)
                        .isPresent())) {
      found.accept(Difference.FAILURE_BEFORE_ALL_DONE, parent.location());
    }
  }

  private static Optional<ParsedCondition> conditionOf(NodeDefinition node) {
    return Optional.ofNullable(node.condition()).map(new DefaultConditionParser()::parse);
  }

  private static boolean canBeUnmetWithoutFailure(Condition condition) {
    return !condition.outputs().isEmpty() || !condition.macro().holds(1, 0);
  }
}
