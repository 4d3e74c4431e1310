package dev.headway.web.rest;

import static java.util.Objects.requireNonNull;

import dev.headway.api.json.UnsetValues;
import dev.headway.api.run.CommitJson;
import dev.headway.api.run.OptionsJson;
import dev.headway.api.run.RunJson;
import dev.headway.api.run.RunJson.Details;
import dev.headway.api.run.RunJson.PastAttempt;
import dev.headway.api.run.RunJson.RunNode;
import dev.headway.application.OverviewService;
import dev.headway.application.RunService;
import dev.headway.application.history.DurationStatistics;
import dev.headway.internal.history.WorkTime;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.RunView;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.DeferredWork;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Turns the application layer's runs into the API's. */
record RunMapper(DurationStatistics statistics, Clock clock) {
  RunJson toJson(RunService.ListedRun listed) {
    return toJson(listed.run(), listed.project(), Optional.empty(), Optional.empty());
  }

  RunJson toJson(OverviewService.UnfinishedRun run) {
    return toJson(
        run.listed().run(), run.listed().project(), Optional.of(run.flow()), Optional.empty());
  }

  RunJson toJson(RunService.RunDetails details) {
    return toJson(
        details.view().summary(),
        details.view().project().projectName(),
        Optional.of(details.view().flow()),
        Optional.of(details));
  }

  private RunJson toJson(
      RunSummary run,
      String project,
      Optional<NodeView> nodes,
      Optional<RunService.RunDetails> details) {
    WorkTime work = statistics.workTime(run);
    Optional<RunView> view = details.map(RunService.RunDetails::view);
    return new RunJson(
        run.id(),
        project,
        run.version(),
        details.map(RunService.RunDetails::latestVersion).filter(latest -> latest > run.version()),
        view.map(found -> found.project().environment()),
        view.flatMap(found -> CommitJson.of(found.project())),
        run.flow(),
        view.map(found -> found.flow().description()),
        run.status(),
        view.isPresent()
            ? view.map(found -> found.flow().reason())
            : Optional.ofNullable(run.reason()),
        run.submitUser(),
        Instant.ofEpochMilli(run.submitTime()),
        UnsetValues.time(run.startTime()),
        UnsetValues.time(run.endTime()),
        Optional.of(work.millis()).filter(any -> run.startTime() >= 0),
        UnsetValues.time(work.since()),
        nodes
            .flatMap(flow -> statistics.estimate(run, flow, clock.millis()))
            .map(
                estimate ->
                    new RunJson.Estimate(
                        Instant.ofEpochMilli(estimate.endTime()),
                        estimate.usualMillis(),
                        estimate.slowJob())),
        Optional.of(run.brokenSlas().stream().map(OptionsJson.SlaRule::of).toList())
            .filter(rules -> !rules.isEmpty()),
        UnsetValues.id(run.lineage().follows()),
        UnsetValues.id(run.lineage().parent()),
        UnsetValues.id(run.retriedAs()),
        UnsetValues.id(run.lineage().caller())
            .map(caller -> new RunJson.CallingJob(caller, run.lineage().callerJob())),
        run.occasion().source(),
        UnsetValues.id(run.occasion().originId()),
        Instant.ofEpochMilli(run.occasion().logicalTime()),
        Instant.ofEpochMilli(run.occasion().intervalStart()),
        Instant.ofEpochMilli(run.occasion().intervalEnd()),
        Optional.of(run.occasion().zone()),
        details.map(found -> OptionsJson.of(run.options(), found.masks(), true)),
        details.map(found -> nodes(found.view().flow(), found.masks())));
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
                    Optional.ofNullable(node.description()).map(masks::apply),
                    node.status(),
                    Optional.ofNullable(node.reason()),
                    node.attempt(),
                    UnsetValues.time(node.startTime()),
                    UnsetValues.time(node.endTime()),
                    Optional.ofNullable(node.worker()),
                    Optional.of(node.version()).filter(version -> version > 0),
                    Details.of(node.details()),
                    Optional.ofNullable(node.deferred()).map(RunMapper::waitKind),
                    Optional.ofNullable(node.deferred())
                        .flatMap(work -> UnsetValues.id(work.calledRun())),
                    node.pastAttempts().stream()
                        .map(
                            past ->
                                new PastAttempt(
                                    past.attempt(),
                                    past.status(),
                                    UnsetValues.time(past.startTime()),
                                    UnsetValues.time(past.endTime()),
                                    past.worker(),
                                    past.version(),
                                    Details.of(past.details())))
                        .toList(),
                    JobOutputs.shown(node.outputs(), masks),
                    Optional.ofNullable(node.flowId()).map(any -> nodes(node, masks))))
        .toList();
  }

  private static RunJson.WaitKind waitKind(DeferredWork work) {
    if (work.approval() != null) {
      return RunJson.WaitKind.APPROVAL;
    }
    if (work.call() != null) {
      return RunJson.WaitKind.RUN;
    }
    return work.condition() != null ? RunJson.WaitKind.CONDITION : RunJson.WaitKind.TIME;
  }
}
