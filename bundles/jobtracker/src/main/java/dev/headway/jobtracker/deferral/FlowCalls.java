package dev.headway.jobtracker.deferral;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.project.Secret;
import dev.headway.internal.run.Lineage;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.lifecycle.RunSubmissions;
import dev.headway.jobtracker.lifecycle.TrackerServices;
import dev.headway.jobtracker.run.DeferredJob;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Transition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts the runs that jobs call, and ends each such job as its run ends. */
public record FlowCalls(
    DeferredAttempts attempts,
    LiveRuns runs,
    RunSubmissions submissions,
    TrackerServices services) {
  /**
   * Starts the called run, in the same transaction as the record of its id, so that an attempt
   * starts at most one.
   */
  public void start(AttemptId attempt, Supplier<Callee> callee) {
    attempts.ifUnprepared(
        attempt,
        job -> {
          RunRecord.Submission caller = job.run().submission();
          try {
            Callee called = callee.get();
            refuseDeadlock(job.run(), called);
            follow(
                job,
                submissions.submit(
                    called.graph(),
                    called.options(),
                    caller.user(),
                    withoutOrigin(caller.occasion()),
                    Lineage.calledBy(caller.key().id(), job.job().node().nestedId()),
                    List.of()));
          } catch (RefusedException refusal) {
            if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
              throw refusal;
            }
            attempts.end(
                job,
                Outcome.failed(
                    null,
                    DeferralReasons.sentence("The flow was not started. " + refusal.getMessage())));
          }
        });
  }

  /**
   * Refuses a run that would queue behind one which waits for the caller, through its own calls and
   * the runs that those queue behind.
   */
  private void refuseDeadlock(Run caller, Callee called) {
    Deque<Run> toVisit = new ArrayDeque<>();
    Set<Run> visited = new HashSet<>();
    runsAhead(called.graph(), called.options(), Long.MAX_VALUE).forEach(toVisit::add);
    while (!toVisit.isEmpty()) {
      Run run = toVisit.remove();
      if (run.equals(caller)) {
        throw RefusedException.conflict(
            "The calls would go in a circle: %s is running, and waits for this run."
                .formatted(called.graph().flow().id()));
      }
      if (visited.add(run)) {
        attempts
            .jobs()
            .of(run)
            .forEach(job -> runs.find(job.work().calledRun()).ifPresent(toVisit::add));
        if (run.isWaitingToBegin()) {
          runsAhead(run.graph(), run.submission().options(), run.key().id()).forEach(toVisit::add);
        }
      }
    }
  }

  private Stream<Run> runsAhead(RunGraph graph, RunOptions options, long id) {
    return options.concurrency() == RunOptions.Concurrency.QUEUE
        ? runs.foregroundOf(LiveRuns.Flow.of(graph))
            .filter(run -> run.key().id() < id || !run.isWaitingToBegin())
        : Stream.empty();
  }

  /** A flow to run, with the options of its run. */
  public record Callee(RunGraph graph, RunOptions options) {}

  /** The called run is not one of the ticks or intervals of the caller's schedule or backfill. */
  private static Occasion withoutOrigin(Occasion occasion) {
    return new Occasion(
        occasion.source(),
        -1,
        occasion.logicalTime(),
        occasion.intervalStart(),
        occasion.intervalEnd(),
        occasion.zone());
  }

  private void follow(DeferredJob job, long runId) {
    attempts.update(job, job.work().calling(runId));
    attempts.logWait(job);
  }

  /** Kills the run that the job has started, if that has not ended. */
  void cancelCalledRun(DeferredJob job, String why) {
    runs.find(job.work().calledRun())
        .ifPresent(
            called ->
                attempts
                    .lifecycle()
                    .apply(
                        called,
                        Transition.cancel(
                            called,
                            "Job %s of run %d, which started this run, %s."
                                .formatted(job.job().node().nestedId(), job.id().run().id(), why),
                            attempts.batch().now())));
  }

  /**
   * Ends a job whose run has ended. A job that is killed or out of time kills that run first, and
   * waits for its end.
   */
  void review(DeferredJob job, boolean isOverdue) {
    long id = job.work().calledRun();
    boolean isKilled = job.job().status() == Status.KILLING;
    if (isKilled || isOverdue) {
      cancelCalledRun(job, isKilled ? "was killed" : "ran past its timeout");
    }
    if (runs.find(id).isPresent()) {
      return;
    }
    Optional<Run> found =
        attempts
            .batch()
            .changes()
            .find(id)
            .or(
                () ->
                    services
                        .store()
                        .load(id, -1)
                        .map(
                            stored ->
                                Run.restore(
                                    stored, services.graphs().apply(stored.run().submission()))));
    if (found.isEmpty()) {
      attempts.end(
          job,
          Outcome.failed(null, "Run %d has been purged, so its result is unknown.".formatted(id)));
      return;
    }
    Run called = found.get();
    Status status = called.top().status();
    if (status == Status.SUCCEEDED) {
      attempts.end(job, Outcome.succeeded(null, outputsOf(called, job)));
    } else if (status.isFinal() && called.retriedAs() >= 0) {
      follow(job, called.retriedAs());
    } else if (status.isFinal()) {
      endUnsuccessfully(job, called, isOverdue);
    }
  }

  private void endUnsuccessfully(DeferredJob job, Run called, boolean isOverdue) {
    if (job.job().status() == Status.KILLING) {
      attempts.end(job, Outcome.killed(requireNonNull(job.job().reason())));
      return;
    }
    boolean wasKilled = called.top().status() == Status.KILLED;
    if (isOverdue && wasKilled) {
      attempts.end(job, Outcome.failed(null, DeferralReasons.timedOut(job)));
      return;
    }
    // The run's reason names its jobs, and whoever reads this one may have no rights in another
    // project.
    String reason =
        "Run %d of %s %s. %s"
            .formatted(
                called.key().id(),
                called.submission().flow(),
                wasKilled ? "was killed" : "failed",
                isOwnProject(called, job) ? requireNonNullElse(called.top().reason(), "") : "")
            .strip();
    if (wasKilled) {
      attempts
          .lifecycle()
          .apply(job.run(), Transition.kill(job.run(), job.job(), reason, attempts.batch().now()));
    }
    attempts.end(job, wasKilled ? Outcome.killed(reason) : Outcome.failed(null, reason));
  }

  private static boolean isOwnProject(Run called, DeferredJob job) {
    return called.submission().projectId() == job.run().submission().projectId();
  }

  /**
   * Another project's outputs are data, so that they can neither change a job's settings nor read
   * this project's secrets.
   */
  private Map<String, String> outputsOf(Run called, DeferredJob job) {
    Map<String, String> outputs = new HashMap<>(called.top().outputs());
    if (!isOwnProject(called, job)) {
      called
          .top()
          .outputs()
          .forEach(
              (key, value) -> {
                if (value.contains("${" + Secret.PREFIX)) {
                  outputs.remove(key);
                  if (!JobOutputs.isMetadata(key)) {
                    outputs.put(JobOutputs.nullMarker(key), "");
                    attempts.log(
                        job,
                        LogLine.Level.WARN,
                        "The output '%s' has no value here, because it holds a secret of the other project."
                            .formatted(key));
                  }
                }
                Optional.of(key)
                    .filter(name -> !JobOutputs.isMetadata(name))
                    .or(() -> JobOutputs.markedAsNull(key))
                    .ifPresent(name -> outputs.put(JobOutputs.dataMarker(name), ""));
              });
    }
    return outputs;
  }
}
