package dev.headway.project.check;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.layout.ProjectLayout;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.StepBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Visits each job with the keys that it inherits. A job in an embedded flow is visited once for
 * each use of that flow, because each use gives it different keys.
 */
public final class InheritanceWalker {
  /**
   * One use of a flow: the layers of keys that override those of a job's folder, lowest precedence
   * first.
   */
  private record FlowUse(
      FlowDefinition top, List<Map<String, Property>> layers, boolean receivesOutputs) {

    FlowUse(FlowDefinition top) {
      this(top, List.of(top.config(), top.parameters()), false);
    }
  }

  private final ProjectDefinition project;
  private final StepBudget budget = new StepBudget(10_000_000);
  private final PropertyCheck properties;

  public InheritanceWalker(ProjectDefinition project, CheckContext context, Findings findings) {
    this.project = project;
    this.properties = new PropertyCheck(project, context, budget, findings);
  }

  public void checkProperties() {
    Set<String> embedded = new HashSet<>();
    for (NodeDefinition node : project.nodes()) {
      if (node.flowId() != null) {
        embedded.add(node.flowId());
      }
    }
    // Flows that share jobs are Flow 1.0 flows, which all have the same parameters and config.
    // Walking them as one keeps a job that is in a thousand flows from being checked in each.
    List<Integer> sharedEnds = new ArrayList<>();
    FlowDefinition sharing = null;
    for (FlowDefinition flow : project.flows().values()) {
      if (embedded.contains(flow.id()) || !flow.runnable()) {
        continue;
      }
      if (flow.endNodes().stream()
          .anyMatch(
              end -> project.nodes().get(end).location().file().endsWith(ProjectLayout.JOB))) {
        sharedEnds.addAll(flow.endNodes());
        sharing = flow;
      } else {
        walk(flow, new FlowUse(flow));
      }
    }
    if (sharing != null) {
      walk(
          new FlowDefinition("", true, sharedEnds, Map.of(), Map.of(), null), new FlowUse(sharing));
    }
    properties.finish();
  }

  private void walk(FlowDefinition flow, FlowUse use) {
    // Only a project with an embedding cycle, which is an error already, gets this deep.
    if (use.layers().size() > ProjectSizeLimits.EMBEDDING_DEPTH + 2) {
      return;
    }
    Map<String, InheritedScope> scopes = new HashMap<>();
    int[] members = project.members(flow);
    budget.spend(members.length);
    for (int member : members) {
      if (budget.isExhausted()) {
        return;
      }
      NodeDefinition node = project.nodes().get(member);
      budget.spend(node.parents().size());
      Optional<FlowDefinition> inner = project.embeddedFlow(node);
      if (inner.isPresent()) {
        List<Map<String, Property>> layers = new ArrayList<>(use.layers());
        layers.add(node.properties());
        walk(
            inner.get(),
            new FlowUse(use.top(), layers, use.receivesOutputs() || parentsHaveOutputs(node)));
      } else if (node.flowId() == null) {
        InheritedScope scope =
            scopes.computeIfAbsent(node.directory(), folder -> scope(folder, use));
        properties.check(node, scope, parentsHaveOutputs(node));
      }
    }
  }

  private InheritedScope scope(String folder, FlowUse use) {
    LayeredProperties inherited = LayeredProperties.NONE.with(project.inheritedIn(folder));
    for (Map<String, Property> layer : use.layers()) {
      inherited = inherited.with(layer);
    }
    return properties.scope(inherited, use.top(), use.receivesOutputs());
  }

  private boolean parentsHaveOutputs(NodeDefinition node) {
    for (int parent : node.parents()) {
      if (!project.nodes().get(parent).type().equals("noop")) {
        return true;
      }
    }
    return false;
  }
}
