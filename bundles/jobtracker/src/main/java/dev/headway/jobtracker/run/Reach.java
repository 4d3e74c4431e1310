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
final class Reach {
  private Reach() {}

  /**
   * Returns the given nodes and everything downstream of them or of the flows that contain them,
   * including the contents of embedded flows.
   */
  static Set<Job> downstream(Run run, Collection<Job> chosen) {
    return walk(run, chosen, true, Node::children);
  }

  /**
   * Returns everything upstream of the given nodes or of the flows that contain them, including the
   * contents of embedded flows.
   */
  static Set<Job> upstream(Run run, Collection<Job> chosen) {
    return walk(run, chosen, false, Node::parents);
  }

  private static Set<Job> walk(
      Run run, Collection<Job> chosen, boolean includesChosen, Function<Node, List<Node>> edges) {
    Deque<Node> unvisited = new ArrayDeque<>();
    Set<Node> around = new LinkedHashSet<>();
    for (Job job : chosen) {
      unvisited.addAll(includesChosen ? List.of(job.node) : edges.apply(job.node));
      around.addAll(job.node.embeddingFlows());
    }
    around.forEach(flow -> unvisited.addAll(edges.apply(flow)));
    Set<Job> found = new LinkedHashSet<>();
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
  static String names(Collection<Job> jobs) {
    int most = 5;
    return jobs.stream()
            .limit(most)
            .map(job -> job.node.nestedId())
            .collect(Collectors.joining(", "))
        + (jobs.size() > most ? " and " + (jobs.size() - most) + " more" : "");
  }
}
