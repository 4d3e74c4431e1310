package dev.headway.jobtypes.wait;

import dev.headway.core.project.Finding;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.jobtypes.kit.EffectiveJobProperties;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The calls between the flows of one project that its files show. The JobTracker finds any other
 * circle when the call is made.
 */
final class CallGraph {
  /** Bounds the recursion. A longer chain of calls is left to the JobTracker. */
  private static final int MAX_DEPTH = 100;

  private final ProjectDefinition project;

  /** The key {@code flow} of each job that calls a flow of this project. */
  private final IdentityHashMap<NodeDefinition, Property> calls = new IdentityHashMap<>();

  private final Set<String> visited = new HashSet<>();
  private final List<String> path = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();

  private CallGraph(ProjectDefinition project) {
    this.project = project;
  }

  static List<Finding> circles(ProjectDefinition project) {
    if (project.nodes().stream().noneMatch(node -> node.type().equals(RunFlowJobType.NAME))) {
      return List.of();
    }
    CallGraph graph = new CallGraph(project);
    for (EffectiveJobProperties job :
        EffectiveJobProperties.of(project, Set.of(RunFlowJobType.NAME))) {
      job.find(RunFlowJobType.FLOW)
          .filter(any -> job.find(RunFlowJobType.PROJECT).isEmpty())
          .ifPresent(flow -> graph.calls.put(job.job(), flow));
    }
    graph.calls.values().stream().map(flow -> flow.value().strip()).sorted().forEach(graph::visit);
    return graph.findings;
  }

  private void visit(String flow) {
    if (path.size() < MAX_DEPTH && visited.add(flow)) {
      path.add(flow);
      project.runnableFlow(flow).ifPresent(found -> visitJobs(found, new HashSet<>()));
      path.remove(path.size() - 1);
    }
  }

  private void visitJobs(FlowDefinition flow, Set<String> embedded) {
    for (int member : project.members(flow)) {
      NodeDefinition node = project.nodes().get(member);
      project
          .embeddedFlow(node)
          .filter(inner -> embedded.add(inner.id()))
          .ifPresent(inner -> visitJobs(inner, embedded));
      Property call = calls.get(node);
      if (call != null) {
        follow(call);
      }
    }
  }

  private void follow(Property call) {
    String callee = call.value().strip();
    int start = path.indexOf(callee);
    if (start < 0) {
      visit(callee);
    } else {
      findings.add(
          Finding.error(
              call.origin(),
              "The calls go in a circle: %s -> %s. A flow cannot start itself, even through others."
                  .formatted(String.join(" -> ", path.subList(start, path.size())), callee)));
    }
  }
}
