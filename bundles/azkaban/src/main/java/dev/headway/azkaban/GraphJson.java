package dev.headway.azkaban;

import dev.headway.application.FlowService;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.run.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a flow's graph in Azkaban's JSON format. */
final class GraphJson {
  private GraphJson() {}

  /** Adds the members of the reply to {@code fetchflowgraph}. */
  static void add(FlowService.Flow flow, AjaxReply reply) {
    reply
        .with("flow", flow.flow().id())
        .withEach(
            "nodes",
            flow.nodes().stream(),
            node -> {
              AjaxReply json =
                  new AjaxReply()
                      .with("id", node.name())
                      .with("type", node.type())
                      .withIfPresent("in", flow.parents(node))
                      .withIfPresent("condition", node.condition());
              flow.embedded(node)
                  .ifPresent(inner -> add(inner, json.with("flowId", inner.flow().id())));
              return json;
            });
  }

  /**
   * For {@code fetchflowjobs}. A node's level is the length of the longest path to it. It is
   * computed as the round of a topological sort in which the node's last parent has been removed.
   */
  static void addLevels(FlowService.Flow flow, AjaxReply reply) {
    Map<String, List<NodeDefinition>> children = new HashMap<>();
    Map<String, Integer> parentsLeft = new HashMap<>();
    List<NodeDefinition> all = flow.nodes();
    for (NodeDefinition node : all) {
      parentsLeft.put(node.name(), node.parents().size());
      flow.parents(node)
          .forEach(parent -> children.computeIfAbsent(parent, key -> new ArrayList<>()).add(node));
    }
    List<AjaxReply> nodes = new ArrayList<>();
    List<NodeDefinition> round = all.stream().filter(node -> node.parents().isEmpty()).toList();
    for (int level = 0; !round.isEmpty(); level++) {
      List<NodeDefinition> next = new ArrayList<>();
      for (NodeDefinition node : round) {
        List<NodeDefinition> dependents = children.getOrDefault(node.name(), List.of());
        nodes.add(
            new AjaxReply()
                .with("id", node.name())
                .with("level", level)
                .with("dependencies", flow.parents(node))
                .with("dependents", dependents.stream().map(NodeDefinition::name).toList()));
        for (NodeDefinition child : dependents) {
          if (parentsLeft.merge(child.name(), -1, Integer::sum) == 0) {
            next.add(child);
          }
        }
      }
      round = next;
    }
    reply
        .with("flowId", flow.flow().id())
        .with("isLocked", flow.lock().isPresent())
        .withEach("nodes", nodes.stream(), node -> node);
  }

  /** Adds the members of the reply to {@code fetchscheduledflowgraph}. */
  static void addUnstarted(
      FlowService.Flow flow, String prefix, Set<String> disabled, AjaxReply reply) {
    reply
        .with("flow", flow.flow().id())
        .with("flowId", flow.flow().id())
        .withEach(
            "nodes",
            flow.nodes().stream(),
            node -> {
              String nestedId = prefix + node.name();
              AjaxReply json =
                  unstarted(
                          new AjaxReply(),
                          node.name(),
                          nestedId,
                          node.type(),
                          disabled.contains(nestedId))
                      .withIfPresent("in", flow.parents(node))
                      .withIfPresent("condition", node.condition());
              flow.embedded(node)
                  .ifPresent(inner -> addUnstarted(inner, nestedId + ":", disabled, json));
              return json;
            });
  }

  static AjaxReply unstarted(
      AjaxReply reply, String id, String nestedId, @Nullable String type, boolean isDisabled) {
    return reply
        .with("id", id)
        .with("nestedId", nestedId)
        .with("type", type)
        .with("status", isDisabled ? Status.DISABLED : Status.READY)
        .with("attempt", 0)
        .with("startTime", -1)
        .with("endTime", -1)
        .with("updateTime", -1);
  }
}
