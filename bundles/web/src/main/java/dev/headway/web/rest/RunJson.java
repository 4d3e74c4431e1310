package dev.headway.web.rest;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Masks;
import dev.headway.core.run.NodeView;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.RunSummary;
import dev.headway.core.run.RunView;
import dev.headway.core.run.Status;
import dev.headway.core.worker.AttemptDetails;
import dev.headway.core.worker.Outputs;
import dev.headway.web.action.Runs;
import dev.headway.web.rest.json.About;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run. In a list it has no options and no nodes. */
record RunJson(
    long id,
    String project,
    int version,
    @About("The latest version, if that is not the run's. Not in a list.")
        Optional<Integer> newerVersion,
    String flow,
    Status status,
    @About(
            "Why it waits, why it did not succeed, or which failed jobs it succeeded past. In a list, not the first.")
        Optional<String> reason,
    String submitUser,
    Instant submitTime,
    Optional<Instant> startTime,
    Optional<Instant> endTime,
    @About("The run that it is pipelined behind.") Optional<Long> follows,
    @About("The run whose flow-level retry it is.") Optional<Long> retryOf,
    @About("The run that its flow-level retry started.") Optional<Long> retriedAs,
    Occasion.Source source,
    @About("The id of its schedule or its backfill.") Optional<Long> origin,
    Instant logicalTime,
    Instant intervalStart,
    Instant intervalEnd,
    Optional<OptionsJson> options,
    Optional<List<RunNode>> nodes) {

  record RunNode(
      String name,
      @About("Its path below the top flow, joined by colons.") String nestedId,
      String type,
      List<String> dependsOn,
      Optional<String> condition,
      Status status,
      @About("Why it waits, or why it did not succeed.") Optional<String> reason,
      @About("From 0.") int attempt,
      Optional<Instant> startTime,
      Optional<Instant> endTime,
      @About("That of its present attempt.") Optional<String> worker,
      @About("The project version that its present attempt runs on.") Optional<Integer> version,
      Details details,
      List<PastAttempt> pastAttempts,
      Map<String, String> outputs,
      @About("Present for an embedded flow.") Optional<List<RunNode>> nodes) {}

  record PastAttempt(
      int attempt,
      Status status,
      Optional<Instant> startTime,
      Optional<Instant> endTime,
      String worker,
      @About("The project version that it ran on.") int version,
      Details details) {}

  record Details(
      Optional<String> typeVersion,
      Optional<Integer> percent,
      Optional<String> trackingUrl,
      Map<String, Map<String, Long>> counters,
      @About("On YARN.") List<String> applications) {
    static Details of(AttemptDetails details) {
      return new Details(
          Optional.ofNullable(details.typeVersion()),
          Optional.ofNullable(details.percent()),
          Optional.ofNullable(details.link()),
          details.counters(),
          details.applications());
    }
  }

  static RunJson of(Runs.Listed listed) {
    return of(
        listed.run(),
        listed.project(),
        listed.run().reason(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  static RunJson of(Runs.Shown shown) {
    RunView view = shown.view();
    return of(
        view.summary(),
        view.project().projectName(),
        view.flow().reason(),
        Optional.of(shown.latestVersion()).filter(latest -> latest > view.summary().version()),
        Optional.of(OptionsJson.of(view.summary().options(), shown.masks(), true)),
        Optional.of(nodes(view.flow(), shown.masks())));
  }

  private static RunJson of(
      RunSummary run,
      String project,
      @Nullable String reason,
      Optional<Integer> newerVersion,
      Optional<OptionsJson> options,
      Optional<List<RunNode>> nodes) {
    return new RunJson(
        run.id(),
        project,
        run.version(),
        newerVersion,
        run.flow(),
        run.status(),
        Optional.ofNullable(reason),
        run.submitUser(),
        Instant.ofEpochMilli(run.submitTime()),
        Unset.time(run.startTime()),
        Unset.time(run.endTime()),
        Unset.id(run.lineage().follows()),
        Unset.id(run.lineage().parent()),
        Unset.id(run.retriedAs()),
        run.occasion().source(),
        Unset.id(run.occasion().originId()),
        Instant.ofEpochMilli(run.occasion().logicalTime()),
        Instant.ofEpochMilli(run.occasion().intervalStart()),
        Instant.ofEpochMilli(run.occasion().intervalEnd()),
        options,
        nodes);
  }

  private static List<RunNode> nodes(NodeView flow, Masks masks) {
    return flow.nodes().stream()
        .map(
            node ->
                new RunNode(
                    node.id(),
                    node.nestedId(),
                    requireNonNull(node.type()),
                    node.parents(),
                    Optional.ofNullable(node.condition()),
                    node.status(),
                    Optional.ofNullable(node.reason()),
                    node.attempt(),
                    Unset.time(node.startTime()),
                    Unset.time(node.endTime()),
                    Optional.ofNullable(node.worker()),
                    Optional.of(node.version()).filter(version -> version > 0),
                    Details.of(node.details()),
                    node.pastAttempts().stream()
                        .map(
                            past ->
                                new PastAttempt(
                                    past.attempt(),
                                    past.status(),
                                    Unset.time(past.startTime()),
                                    Unset.time(past.endTime()),
                                    past.worker(),
                                    past.version(),
                                    Details.of(past.details())))
                        .toList(),
                    Outputs.shown(node.outputs(), masks),
                    Optional.ofNullable(node.flowId()).map(any -> nodes(node, masks))))
        .toList();
  }
}
