package dev.headway.jobtracker.simulation;

import static dev.headway.jobtracker.simulation.Invariants.require;

import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import dev.headway.jobtracker.view.RunViews;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A simulated client that polls runs for their changes, and checks the statuses and wait reasons
 * that it gets.
 */
final class PollingClient {
  private static final Pattern ONE_SENTENCE = Pattern.compile("[A-Z][^. ]*( [^. ]+)+\\.");
  private static final Set<Status> WAITING =
      Set.of(Status.READY, Status.DISABLED, Status.PREPARING, Status.QUEUED, Status.KILLING);

  private final Map<Long, Long> lastUpdates = new HashMap<>();
  private final Map<Long, Map<String, Status>> known = new HashMap<>();

  void poll(RunViews views, long runId, ModelRun model) {
    NodeView changes = views.changes(runId, lastUpdates.getOrDefault(runId, -1L)).flow();
    lastUpdates.put(runId, changes.updateTime());
    Map<String, Status> statuses = known.computeIfAbsent(runId, id -> new HashMap<>());
    below(changes).forEach(node -> statuses.put(node.nestedId(), node.status()));
    statuses.put("", changes.status());
    for (ModelNode node : model.nodes()) {
      require(
          statuses.get(node.id) == node.status,
          "a run's changes add up to the run",
          runId,
          node.id,
          node.status,
          statuses);
    }
    for (NodeView flow : List.of(changes, views.fullView(runId).flow())) {
      Stream.concat(Stream.of(flow), below(flow)).forEach(PollingClient::checkReasonAndTimes);
    }
  }

  private static void checkReasonAndTimes(NodeView node) {
    if (WAITING.contains(node.status())) {
      require(
          node.reason() != null && ONE_SENTENCE.matcher(node.reason()).matches(),
          "whatever waits says why in one sentence",
          node);
    } else if (node.status().isFinal()) {
      require(
          node.status().isGood() || node.reason() != null,
          "whatever did not succeed says why",
          node);
      require(
          0 < node.startTime() && node.startTime() <= node.endTime(),
          "whatever has ended has its times",
          node);
    }
  }

  private static Stream<NodeView> below(NodeView flow) {
    return flow.nodes().stream().flatMap(node -> Stream.concat(Stream.of(node), below(node)));
  }
}
