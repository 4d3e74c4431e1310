package dev.headway.cli.client;

import dev.headway.cli.report.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A run from the server, in words. */
record RunText(Json run) {
  private static final int MOST_CAUSES = 20;

  /** For a table. A run that succeeded has a reason only if a job of it failed. */
  static String status(Json run) {
    return run.text("status").equals("SUCCEEDED") && run.has("reason")
        ? "SUCCEEDED (past a failure)"
        : run.text("status");
  }

  String headline() {
    return "Run %s of %s/%s is %s. %s%s"
        .formatted(
            run.text("id"),
            run.text("project"),
            run.text("flow"),
            run.text("status"),
            run.text("reason"),
            run.has("retriedAs") ? " It was retried as run " + run.text("retriedAs") + "." : "")
        .strip();
  }

  /** Every node at any depth, in the order in which they started. */
  List<Json> nodes() {
    return below(run)
        .sorted(Comparator.comparing(node -> node.time("startTime").orElse(Instant.MAX)))
        .toList();
  }

  private static Stream<Json> below(Json flow) {
    return flow.list("nodes").stream().flatMap(node -> Stream.concat(Stream.of(node), below(node)));
  }

  /**
   * The jobs that are the cause of the run's standing. Those that only wait for them, or were
   * cancelled after them, are left out.
   */
  List<String> why() {
    Set<String> telling =
        Set.of("FAILED", "FAILED_SUCCEEDED", "KILLED", "KILLING", "QUEUED", "RUNNING");
    List<Json> causes =
        nodes().stream()
            .filter(node -> !node.has("nodes") && telling.contains(node.text("status")))
            .toList();
    List<String> lines = new ArrayList<>(List.of(headline()));
    causes.stream().limit(MOST_CAUSES).forEach(job -> lines.add("  " + standing(job)));
    if (causes.size() > MOST_CAUSES) {
      lines.add("  and " + (causes.size() - MOST_CAUSES) + " more");
    }
    return lines;
  }

  static String standing(Json node) {
    return (node.text("nestedId") + " is " + node.text("status") + ". " + node.text("reason"))
        .strip();
  }

  /** How long a run or a node took; empty until it has ended. */
  static String took(Json timed) {
    return timed
        .time("startTime")
        .flatMap(
            start ->
                timed
                    .time("endTime")
                    .map(end -> Words.elapsed(Duration.between(start, end).toMillis())))
        .orElse("");
  }
}
