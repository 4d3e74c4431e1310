package dev.headway.cli.run;

import dev.headway.api.run.RunJson;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.run.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Describes a run from the server as text. */
record RunText(RunJson run) {
  private static final int MAX_CAUSES = 20;
  private static final Set<Status> CAUSES =
      Set.of(
          Status.FAILED,
          Status.FAILED_SUCCEEDED,
          Status.KILLED,
          Status.KILLING,
          Status.QUEUED,
          Status.RUNNING);

  /**
   * Returns the status for a table cell. A run that succeeded has a reason only if one of its jobs
   * failed.
   */
  static String status(RunJson run) {
    return run.status() == Status.SUCCEEDED && run.reason().isPresent()
        ? "SUCCEEDED (past a failure)"
        : run.status().name();
  }

  String headline() {
    return "Run %s of %s/%s is %s. %s%s"
        .formatted(
            run.id(),
            run.project(),
            run.flow(),
            run.status(),
            run.reason().orElse(""),
            run.retriedAs().map(" It was retried as run %s."::formatted).orElse("")
                + run.calledBy()
                    .map(
                        caller ->
                            " Job %s of run %d started it.".formatted(caller.job(), caller.run()))
                    .orElse(""))
        .strip();
  }

  /** Every node at any depth, in the order in which they started. */
  List<RunJson.RunNode> nodes() {
    return flatten(run.nodes())
        .sorted(Comparator.comparing(node -> node.startTime().orElse(Instant.MAX)))
        .toList();
  }

  private static Stream<RunJson.RunNode> flatten(Optional<List<RunJson.RunNode>> nodes) {
    return nodes.orElse(List.of()).stream()
        .flatMap(node -> Stream.concat(Stream.of(node), flatten(node.nodes())));
  }

  /**
   * Returns the headline and a line for each job that causes the run's status. Jobs that only wait
   * for those, or were cancelled because of them, are omitted.
   */
  List<String> why() {
    List<RunJson.RunNode> causes =
        nodes().stream()
            .filter(node -> node.nodes().isEmpty() && CAUSES.contains(node.status()))
            .toList();
    List<String> lines = new ArrayList<>(List.of(headline()));
    causes.stream().limit(MAX_CAUSES).forEach(job -> lines.add("  " + describe(job)));
    if (causes.size() > MAX_CAUSES) {
      lines.add("  and " + (causes.size() - MAX_CAUSES) + " more");
    }
    return lines;
  }

  static String describe(RunJson.RunNode node) {
    return (node.nestedId() + " is " + node.status() + ". " + node.reason().orElse("")).strip();
  }

  /** Formats the time between start and end. Empty if either is missing. */
  static String took(Optional<Instant> startTime, Optional<Instant> endTime) {
    return startTime
        .flatMap(
            start ->
                endTime.map(end -> TextFormat.elapsed(Duration.between(start, end).toMillis())))
        .orElse("");
  }
}
