package dev.headway.web.rest;

import static java.util.Objects.requireNonNull;

import dev.headway.api.json.UnsetValues;
import dev.headway.api.run.CommitJson;
import dev.headway.api.run.OptionsJson;
import dev.headway.api.run.RunJson;
import dev.headway.api.run.RunJson.Details;
import dev.headway.api.run.RunJson.PastAttempt;
import dev.headway.api.run.RunJson.RunNode;
import dev.headway.application.RunService;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.RunView;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.DeferredWork;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Turns the application layer's runs into the API's. */
final class RunMapper {
  private RunMapper() {}

  static RunJson toJson(RunService.ListedRun listed) {
    return toJson(listed.run(), listed.project(), Optional.empty());
  }

  static RunJson toJson(RunService.RunDetails details) {
    return toJson(
        details.view().summary(), details.view().project().projectName(), Optional.of(details));
  }

  private static RunJson toJson(
      RunSummary run, String project, Optional<RunService.RunDetails> details) {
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
