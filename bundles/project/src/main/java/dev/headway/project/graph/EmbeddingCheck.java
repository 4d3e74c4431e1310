package dev.headway.project.graph;

import static dev.headway.project.text.MessageText.count;
import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.LimitException;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import dev.headway.project.text.MessageText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Refuses Flow 1.0 flows that embed themselves, or that grow too large once they are expanded. */
public final class EmbeddingCheck {
  private static final int NOT_A_FLOW = -1;

  private final List<NodeDefinition> nodes;

  /** For each node, the end node of the flow that it embeds. */
  private final int[] embedded;

  /** For each node, how many nodes it expands to: itself and all that it embeds. */
  private final long[] weight;

  private final ProjectDefinition project;
  private final Map<String, Long> flowSizes = new HashMap<>();
  private final Quota steps =
      new Quota(ProjectSizeLimits.EMBEDDING_STEPS, "nodes in its embedded flows and their users");

  private EmbeddingCheck(ProjectDefinition project) {
    this.project = project;
    this.nodes = project.nodes();
    this.weight = new long[nodes.size()];
    this.embedded =
        nodes.stream()
            .mapToInt(
                node ->
                    project
                        .embeddedFlow(node)
                        .map(flow -> flow.endNodes().get(0))
                        .orElse(NOT_A_FLOW))
            .toArray();
  }

  /** Reports embedding cycles, and throws {@link LimitException} for a flow past the limits. */
  public static void check(ProjectDefinition project, Findings findings) {
    EmbeddingCheck embeddings = new EmbeddingCheck(project);
    DependencyGraph graph = embeddings.graph();
    for (List<Integer> cycle : graph.cycles()) {
      embeddings.reportCycle(cycle, findings);
    }
    if (graph.cycles().isEmpty()) {
      embeddings.checkSizes(graph);
    }
  }

  /** Throws {@link LimitException} for a flow, in either format, that is embedded too deeply. */
  public static void checkDepth(int depth, Location location) {
    if (depth > ProjectSizeLimits.EMBEDDING_DEPTH) {
      throw new LimitException(
          location,
          "Flows are embedded more than %s deep here, which is the limit. Flatten some of them."
              .formatted(ProjectSizeLimits.EMBEDDING_DEPTH));
    }
  }

  /**
   * A flow consists of everything that its end node depends on, so an embedding is modelled as one
   * more edge, to that end node.
   */
  private DependencyGraph graph() {
    int[][] edges = new int[nodes.size()][];
    for (int node = 0; node < edges.length; node++) {
      edges[node] =
          IntStream.concat(
                  IntStream.of(embedded[node]),
                  nodes.get(node).parents().stream().mapToInt(Integer::intValue))
              .filter(target -> target != NOT_A_FLOW)
              .toArray();
    }
    return new DependencyGraph(edges);
  }

  private void reportCycle(List<Integer> cycle, Findings findings) {
    // A cycle with no embedding edge is a dependency cycle, which is reported elsewhere.
    for (int step = 0; step < cycle.size(); step++) {
      if (embedded[cycle.get(step)] == cycle.get((step + 1) % cycle.size())) {
        List<String> names =
            new ArrayList<>(cycle.stream().map(node -> nodes.get(node).name()).toList());
        Collections.rotate(names, -step);
        findings.error(
            originOf(nodes.get(cycle.get(step))),
            String.format(
                "'flow.name' embeds a flow in itself, by the cycle %s. Name a flow that does"
                    + " not contain this job.",
                MessageText.cycle(names)));
        return;
      }
    }
  }

  private void checkSizes(DependencyGraph graph) {
    int[] depth = new int[nodes.size()];
    long total = 0;
    for (int position : graph.parentsFirst()) {
      NodeDefinition node = nodes.get(position);
      weight[position] = 1;
      if (embedded[position] != NOT_A_FLOW) {
        weight[position] += sizeOf(project.embeddedFlow(node).orElseThrow());
        depth[position] = depth[embedded[position]] + 1;
      }
      checkDepth(depth[position], originOf(node));
      for (int parent : node.parents()) {
        depth[position] = Math.max(depth[position], depth[parent]);
      }
      total += weight[position];
    }
    if (total > ProjectSizeLimits.NODES_IN_A_RUN) {
      project.flows().values().forEach(this::sizeOf);
    }
  }

  private long sizeOf(FlowDefinition flow) {
    Long known = flowSizes.get(flow.id());
    if (known != null) {
      return known;
    }
    Location location = nodes.get(flow.endNodes().get(0)).location();
    long size = 0;
    for (int member : project.members(flow)) {
      steps.use(1L + nodes.get(member).parents().size(), location);
      size += weight[member];
    }
    if (size > ProjectSizeLimits.NODES_IN_A_RUN) {
      throw new LimitException(
          location,
          String.format(
              "With its embedded flows expanded, the flow %s has more than %s nodes, which"
                  + " is the limit. Embed fewer flows in it.",
              quote(flow.id()), count(ProjectSizeLimits.NODES_IN_A_RUN)));
    }
    flowSizes.put(flow.id(), size);
    return size;
  }

  private static Location originOf(NodeDefinition node) {
    Property name = node.properties().get("flow.name");
    return name == null ? node.location() : name.origin();
  }
}
