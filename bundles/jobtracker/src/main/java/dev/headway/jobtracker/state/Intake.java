package dev.headway.jobtracker.state;

import dev.headway.core.RefusedException;
import dev.headway.core.project.ProjectVersion;
import dev.headway.core.run.Lineage;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.RunOptions;
import dev.headway.core.store.RunRecord;
import dev.headway.core.trigger.Firing;
import dev.headway.core.trigger.Tick;
import dev.headway.core.worker.RunKey;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Terms;
import dev.headway.jobtracker.run.Transition;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** Accepts or refuses new runs: those of users, of ticks and of flow-level retries. */
final class Intake {
  private final Tracker tracker;
  private final Tracker.Parts parts;
  private final LiveRuns runs;
  private final RunQueue queue;
  private final Faults faults;
  private long lastRunId;

  Intake(Tracker tracker, Tracker.Parts parts, LiveRuns runs, RunQueue queue, Faults faults) {
    this.faults = faults;
    this.tracker = tracker;
    this.parts = parts;
    this.runs = runs;
    this.queue = queue;
    this.lastRunId = parts.store().lastRunId();
  }

  long submit(
      RunGraph graph, RunOptions options, String user, Occasion occasion, List<String> warnings) {
    refuseIfBarred(graph, Terms.of(options, graph), user);
    RunOptions settled =
        queue.settleOverlap(LiveRuns.Flow.of(graph), options, occasion, tracker.now());
    refuseIfFaulty(graph, options, occasion);
    Run run = accept(graph, settled, user, Lineage.NONE, occasion);
    warnings.forEach(warning -> tracker.transaction().warn(run, warning));
    tracker.beginRuns();
    return run.key().id();
  }

  Optional<String> fire(
      Firing firing, Supplier<RunGraph> graph, RunOptions options, List<String> warnings) {
    Optional<Tick> tick = Optional.ofNullable(firing.tick());
    try {
      long runId = submit(graph.get(), options, firing.user(), firing.occasion(), warnings);
      tick.ifPresent(due -> tracker.transaction().save(due.started(runId, tracker.now())));
      return Optional.empty();
    } catch (RefusedException refusal) {
      if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
        throw refusal;
      }
      String reason = String.valueOf(refusal.getMessage());
      tick.ifPresent(due -> tracker.transaction().save(due.skipped(reason, tracker.now())));
      return Optional.of(reason);
    }
  }

  /** Starts the flow again, if the run that has ended asks for that. */
  void retryIfDue(Run run) {
    if (FlowRetries.isDue(run)) {
      try {
        refuseIfBarred(run.graph(), run.terms(), run.submission().user());
        refuseIfFaulty(run.graph(), run.submission().options(), run.submission().occasion());
      } catch (RefusedException refusal) {
        if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
          throw refusal;
        }
        tracker.transaction().warn(run, "The run is not retried. " + refusal.getMessage());
        return;
      }
      boolean resumes = FlowRetries.resumes(run);
      Run next =
          accept(
              // A run that has moved has a graph of its own, which the new one must not share.
              parts.graphs().apply(run.submission().asNew()),
              resumes ? FlowRetries.skippingSucceeded(run) : firstOptions(run),
              run.submission().user(),
              FlowRetries.lineage(run),
              run.submission().occasion());
      run.retryAs(next, resumes);
    }
  }

  /** Without the jobs that earlier retries have skipped. */
  private RunOptions firstOptions(Run run) {
    return parts
        .store()
        .run(run.submission().lineage().root())
        .map(RunRecord::submission)
        .orElse(run.submission())
        .options();
  }

  private Run accept(
      RunGraph graph, RunOptions options, String user, Lineage lineage, Occasion occasion) {
    ProjectVersion project = graph.version();
    long follows =
        options.concurrency() == RunOptions.Concurrency.PIPELINE && !occasion.isBelated()
            ? runs.newestOf(LiveRuns.Flow.of(graph))
            : -1;
    Run run =
        new Run(
            new RunRecord.Submission(
                new RunKey(++lastRunId, tracker.now()),
                UUID.randomUUID().toString(),
                project.projectId(),
                project.version(),
                project.version(),
                graph.flow().id(),
                user,
                options,
                new Lineage(follows, lineage.root(), lineage.parent(), lineage.retry()),
                occasion),
            graph);
    RunFault.guard(
        run,
        () -> {
          tracker.track(run);
          queue.update(run);
          tracker.transaction().submitted(run);
          tracker.apply(run, Transition.accept(run, tracker.now()));
        });
    return run;
  }

  /** The batch is being played again, and the first time this run threw before it was stored. */
  private void refuseIfFaulty(RunGraph graph, RunOptions options, Occasion occasion) {
    Optional<String> cause =
        faults.ofRequest(
            lastRunId + 1,
            () -> List.of(LiveRuns.Flow.of(graph), graph.version().version(), options, occasion));
    if (faults.of(lastRunId + 1).isPresent()) {
      // So that the later runs of the batch get the ids that they had.
      lastRunId++;
    }
    if (cause.isPresent()) {
      throw RefusedException.conflict(
          "The JobTracker met a fault of its own in starting the run (%s), and has not accepted it. Its log has the details."
              .formatted(cause.get()));
    }
  }

  void refuseIfBarred(RunGraph graph, Terms terms, String user) {
    parts
        .amendments()
        .bar(graph.version(), graph.flow().id())
        .ifPresent(
            reason -> {
              throw RefusedException.conflict(reason);
            });
    Demands.checkQueue(
        tracker.rules(), Terms.QUEUE, terms.queue(), user, graph.version().projectName());
  }
}
