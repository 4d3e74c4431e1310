package dev.headway.cli.local;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.run.RunOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The flow that {@code run} is to start, checked against what this machine can do.
 *
 * @param jobs the nested ids of the jobs that are not disabled
 */
public record LocalRunPlan(String flow, RunOptions options, List<String> jobs) {
  /**
   * Refuses a flow with an unknown job type at once. A server would let the job wait, but in a
   * local run no other worker will arrive.
   */
  public static LocalRunPlan of(
      ProjectDefinition project, @Nullable String name, RunOptions options, Set<String> jobTypes) {
    FlowDefinition flow = choose(project, name);
    Map<String, NodeDefinition> nodes = new LinkedHashMap<>();
    collect(project, flow, "", nodes);

    nodes
        .entrySet()
        .removeIf(node -> node.getValue().flowId() != null || isDisabled(node.getKey(), options));
    List<String> unknown =
        nodes.entrySet().stream()
            .filter(job -> !jobTypes.contains(job.getValue().type()))
            .map(job -> job.getKey() + " (" + job.getValue().type() + ")")
            .toList();
    if (!unknown.isEmpty()) {
      throw RefusedException.invalid(
          "No job type is installed for %s. The installed types are %s. Use --disable to run the flow without a job."
              .formatted(TextFormat.list(unknown), String.join(", ", jobTypes)));
    }
    return new LocalRunPlan(flow.id(), options, List.copyOf(nodes.keySet()));
  }

  private static FlowDefinition choose(ProjectDefinition project, @Nullable String name) {
    List<String> flows = project.runnableFlows();
    if (name == null && flows.size() > 1) {
      throw RefusedException.invalid(
          "The project has %d flows. Name the one to run: %s."
              .formatted(flows.size(), TextFormat.list(flows)));
    }
    String wanted = name == null ? flows.get(0) : name;
    return project
        .runnableFlow(wanted)
        .orElseThrow(
            () ->
                RefusedException.notFound(
                    "The project has no flow named '%s'. Its flows: %s."
                        .formatted(wanted, TextFormat.list(flows))));
  }

  private static void collect(
      ProjectDefinition project,
      FlowDefinition flow,
      String prefix,
      Map<String, NodeDefinition> nodes) {
    for (int member : project.members(flow)) {
      NodeDefinition node = project.nodes().get(member);
      nodes.put(prefix + node.name(), node);
      project
          .embeddedFlow(node)
          .ifPresent(inner -> collect(project, inner, prefix + node.name() + ":", nodes));
    }
  }

  private static boolean isDisabled(String nestedId, RunOptions options) {
    return options.disabled().stream()
        .anyMatch(disabled -> (nestedId + ":").startsWith(disabled + ":"));
  }
}
