package dev.headway.jobtracker.view;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.store.LogStore;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import java.time.Clock;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/**
 * Shows the properties that an attempt ran with or, if it has not started, the properties that it
 * would get.
 */
public record ResolvedProperties(
    RunStore store,
    LogStore logs,
    Function<RunRecord.Submission, RunGraph> graphs,
    JobProperties properties,
    Clock clock) {

  public AttemptProperties of(
      long runId, String nestedId, OptionalInt attempt, List<WorkerView> workers) {
    StoredRun stored = store.load(runId, -1).orElseThrow(() -> LiveRuns.noSuchRun(runId));
    Run run = Run.restore(stored, graphs.apply(stored.run().submission()));
    JobState job =
        run.graph()
            .find(nestedId)
            .filter(any -> !any.isFlow())
            .map(run::job)
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "Run %d has no job named '%s'.".formatted(runId, nestedId)));
    int number = attempt.orElse(job.attempt());
    if (number > job.attempt()) {
      throw RefusedException.notFound(
          "Job %s of run %d has no attempt %d.".formatted(nestedId, runId, number));
    }
    boolean hasStarted =
        stored.attempts().stream()
            .anyMatch(
                any -> any.id().task().job() == job.node().index() && any.id().number() == number);
    return store
        .properties(runId, job.node().index(), number)
        .orElseGet(
            () ->
                number == job.attempt() && (!hasStarted || !job.node().startsProcesses())
                    ? preview(run, job, workers)
                    : new AttemptProperties(List.of(), absenceReason(runId, job, number)));
  }

  private String absenceReason(long runId, JobState job, int number) {
    if (number == job.attempt() && !job.status().isFinal()) {
      return "Its worker has not reported them yet.";
    }
    return logs.isPurged(runId)
        ? "They have been purged with the run's logs."
        : "None were recorded for this attempt.";
  }

  private AttemptProperties preview(Run run, JobState job, List<WorkerView> workers) {
    if (run.top().startTime() < 0) {
      throw RefusedException.conflict(
          "Run %d has not started, so its properties are not known.".formatted(run.key().id()));
    }
    Set<String> verbatim =
        workers.stream()
            .flatMap(worker -> worker.jobTypes().stream())
            .filter(type -> type.name().equals(job.node().definition().type()))
            .findFirst()
            .map(JobTypeDescription::verbatimKeys)
            .orElse(Set.of());
    return new AttemptProperties(
        properties.preview(run, job, verbatim, clock.millis()).properties(),
        "No process has run with these. They are what the job would get if it started now.");
  }
}
