package dev.headway.jobtracker.run;

import dev.headway.jobtracker.graph.Node;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Traverses a run's graph, across the boundaries of embedded flows. */
final class GraphTraversal {
  private GraphTraversal() {}

  /**
   * Returns the given nodes and everything downstream of them or of the flows that contain them,
   * including the contents of embedded flows.
   */
  static Set<JobState> downstream(Run run, Collection<JobState> chosen) {
    return walk(run, chosen, true, Node::children);
  }

  /**
   * Returns everything upstream of the given nodes or of the flows that contain them, including the
   * contents of embedded flows.
   */
  static Set<JobState> upstream(Run run, Collection<JobState> chosen) {
    return walk(run, chosen, false, Node::parents);
  }

  private static Set<JobState> walk(
      Run run,
      Collection<JobState> chosen,
      boolean includesChosen,
      Function<Node, List<Node>> edges) {
    Deque<Node> unvisited = new ArrayDeque<>();
    Set<Node> around = new LinkedHashSet<>();
    for (JobState job : chosen) {
      unvisited.addAll(includesChosen ? List.of(job.node) : edges.apply(job.node));
      around.addAll(job.node.embeddingFlows());
    }
    around.forEach(flow -> unvisited.addAll(edges.apply(flow)));
    Set<JobState> found = new LinkedHashSet<>();
    while (!unvisited.isEmpty()) {
      Node node = unvisited.poll();
      if (found.add(run.job(node))) {
        unvisited.addAll(node.nodes());
        unvisited.addAll(edges.apply(node));
      }
    }
    return found;
  }

  /** Lists the names of the first few nodes, for use in a message. */
  static String names(Collection<JobState> jobs) {
    int max = 5;
    return jobs.stream()
            .limit(max)
            .map(job -> job.node.nestedId())
            .collect(Collectors.joining(", "))
        + (jobs.size() > max ? " and " + (jobs.size() - max) + " more" : "");
  }
}
