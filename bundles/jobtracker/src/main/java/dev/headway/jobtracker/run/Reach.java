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

/** Walks a run's graph, across the borders of embedded flows. */
final class Reach {
  private Reach() {}

  /** The nodes, all that is inside them, and all that comes after them or the flows around them. */
  static Set<Job> downstream(Run run, Collection<Job> chosen) {
    return walk(run, chosen, true, Node::children);
  }

  /** All that comes before the nodes or the flows around them, and all that is inside that. */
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

  /** The names of some nodes, for a message. */
  static String names(Collection<Job> jobs) {
    int most = 5;
    return jobs.stream()
            .limit(most)
            .map(job -> job.node.nestedId())
            .collect(Collectors.joining(", "))
        + (jobs.size() > most ? " and " + (jobs.size() - most) + " more" : "");
  }
}
