package dev.headway.jobtracker.lifecycle;

import dev.headway.core.RefusedException;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.run.Occasion;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.RunRecord;
import dev.headway.jobtracker.commit.EventBatch;
import dev.headway.jobtracker.dispatch.TaskRequirements;
import dev.headway.jobtracker.fault.FaultRegistry;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.RunPolicy;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** Decides whether a new run is allowed, and creates it with the next run id. */
public final class RunAdmission {
  private final TrackerServices services;
  private final EventBatch batch;
  private final LiveRuns runs;
  private final FaultRegistry faults;
  private final Supplier<ClusterRules> rules;
  private long lastRunId;

  public RunAdmission(
      TrackerServices services,
      EventBatch batch,
      LiveRuns runs,
      FaultRegistry faults,
      Supplier<ClusterRules> rules) {
    this.services = services;
    this.batch = batch;
    this.runs = runs;
    this.faults = faults;
    this.rules = rules;
    this.lastRunId = services.store().lastRunId();
  }

  Run create(RunGraph graph, RunOptions options, String user, Lineage lineage, Occasion occasion) {
    return create(
        graph, options, user, lineage, occasion, batch.now(), UUID.randomUUID().toString());
  }

  Run create(
      RunGraph graph,
      RunOptions options,
      String user,
      Lineage lineage,
      Occasion occasion,
      long submitTime,
      String uuid) {
    ProjectVersion project = graph.version();
    long follows =
        options.concurrency() == RunOptions.Concurrency.PIPELINE && !occasion.isBelated()
            ? runs.newestOf(LiveRuns.Flow.of(graph))
            : -1;
    return new Run(
        new RunRecord.Submission(
            new RunKey(++lastRunId, submitTime),
            uuid,
            project.projectId(),
            project.version(),
            project.version(),
            graph.flow().id(),
            user,
            options,
            lineage.following(follows),
            occasion),
        graph);
  }

  /**
   * Creates the run for a flow-level retry. If that is refused, writes the reason to the ended
   * run's log and returns empty.
   */
  Optional<Run> createRetryOf(Run run, boolean resumes) {
    try {
      refuseIfBlocked(run.graph(), run.policy(), run.submission().user());
      refuseIfFaulty(run.graph(), run.submission().options(), run.submission().occasion());
    } catch (RefusedException refusal) {
      if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
        throw refusal;
      }
      batch.changes().warn(run, "The run is not retried. " + refusal.getMessage());
      return Optional.empty();
    }
    // A run that has moved to a newer version has a graph of its own, which the new run must not
    // share.
    RunGraph graph = services.graphs().apply(run.submission().asNew());
    return Optional.of(
        create(
            graph,
            resumes ? FlowRetries.skippingSucceeded(run) : originalOptions(run),
            run.submission().user(),
            FlowRetries.lineage(run),
            run.submission().occasion()));
  }

  /**
   * Returns the options of the original run, in which earlier retries have not disabled any jobs.
   */
  private RunOptions originalOptions(Run run) {
    return services
        .store()
        .run(run.submission().lineage().root())
        .map(RunRecord::submission)
        .orElse(run.submission())
        .options();
  }

  /**
   * Refuses a submission whose run threw before it was stored, as when the batch is being replayed
   * after that fault.
   */
  void refuseIfFaulty(RunGraph graph, RunOptions options, Occasion occasion) {
    Optional<String> cause =
        faults.causeOfRequest(
            lastRunId + 1,
            () -> List.of(LiveRuns.Flow.of(graph), graph.version().version(), options, occasion));
    if (faults.causeOf(lastRunId + 1).isPresent()) {
      // Skip this id, so that the batch's later runs get the same ids as before the replay.
      lastRunId++;
    }
    if (cause.isPresent()) {
      throw RefusedException.conflict(
          "The JobTracker had an internal error while starting the run (%s), and has not accepted it. Its log has the details."
              .formatted(cause.get()));
    }
  }

  public void refuseIfBlocked(RunGraph graph, RunPolicy policy, String user) {
    services
        .projectState()
        .blockReason(graph.version(), graph.flow().id())
        .ifPresent(
            reason -> {
              throw RefusedException.conflict(reason);
            });
    TaskRequirements.checkQueue(
        rules.get(), RunPolicy.QUEUE_KEY, policy.queue(), user, graph.version().projectName());
  }
}
