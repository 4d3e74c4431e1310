package dev.headway.jobtracker.view;

import dev.headway.internal.run.NodeView;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.jobtracker.graph.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Builds the tree of a run's nodes: all of them, or those updated after a time. */
final class NodeViews {
  private final RunSnapshot snapshot;
  private final WaitReasons reasons;
  private final boolean everything;

  /** For each flow, the indexes of its nodes that changed or that contain a change. */
  private final Map<Node, SortedSet<Integer>> changed = new HashMap<>();

  NodeViews(RunSnapshot snapshot, WaitReasons reasons, long since) {
    this.snapshot = snapshot;
    this.reasons = reasons;
    // Nodes with no record count as updated at submission.
    this.everything = since < snapshot.run().submission().key().submitTime();
    if (!everything) {
      snapshot.recorded().stream()
          .filter(job -> job.updateTime() > since)
          .forEach(job -> markChanged(node(job.job())));
    }
  }

  private void markChanged(Node updated) {
    for (Node node = updated; !node.isTop(); node = node.flow()) {
      changed.computeIfAbsent(node.flow(), flow -> new TreeSet<>()).add(node.index());
    }
  }

  NodeView top() {
    return view(snapshot.graph().top());
  }

  private NodeView view(Node node) {
    JobRecord job = snapshot.job(node);
    List<NodeView.PastAttempt> pastAttempts = new ArrayList<>();
    AttemptDetails details = AttemptDetails.NONE;
    String worker = null;
    DeferredWork deferred = null;
    int version = 0;
    for (AttemptRecord attempt : snapshot.attempts(node)) {
      if (attempt.id().number() < job.attempt()) {
        pastAttempts.add(
            new NodeView.PastAttempt(
                attempt.id().number(),
                attempt.status(),
                attempt.startTime(),
                attempt.endTime(),
                attempt.worker(),
                versionOf(attempt),
                attempt.details()));
      } else {
        details = attempt.details();
        deferred = attempt.deferred();
        worker = attempt.worker();
        version = versionOf(attempt);
      }
    }
    List<String> parents = new ArrayList<>();
    node.parents().forEach(parent -> parents.add(parent.name()));
    List<NodeView> nodes = new ArrayList<>();
    shownIn(node).forEach(inner -> nodes.add(view(inner)));
    return new NodeView(
        node.name(),
        node.nestedId(),
        node.isTop() ? null : node.definition().type(),
        node.flowId(),
        parents,
        node.isTop() ? null : node.definition().condition(),
        node.isTop() ? snapshot.graph().flow().description() : node.definition().description(),
        job.status(),
        job.attempt(),
        job.startTime(),
        job.endTime(),
        job.updateTime(),
        reasons.of(node),
        worker,
        version,
        details,
        deferred,
        pastAttempts,
        job.outputs(),
        nodes);
  }

  private int versionOf(AttemptRecord attempt) {
    return attempt.version() > 0 ? attempt.version() : snapshot.run().submission().firstVersion();
  }

  private List<Node> shownIn(Node flow) {
    if (everything || !flow.isFlow()) {
      return flow.nodes();
    }
    return changed.getOrDefault(flow, Collections.emptySortedSet()).stream()
        .map(this::node)
        .toList();
  }

  private Node node(int index) {
    return snapshot.graph().at(index).orElseThrow();
  }
}
