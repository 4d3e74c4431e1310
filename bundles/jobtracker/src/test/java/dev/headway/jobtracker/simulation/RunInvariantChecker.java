package dev.headway.jobtracker.simulation;

import static dev.headway.jobtracker.simulation.Invariants.require;

import dev.headway.core.project.Property;
import dev.headway.core.run.Status;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.StoredRun;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.jobtracker.commit.BatchResult;
import dev.headway.testing.store.MemoryRunStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Checks stored runs against the reference model. From the JobTracker it takes only the order in
 * which attempts started and ended. Their outcomes come from the workers, and all consequences come
 * from the model.
 */
final class RunInvariantChecker {
  private final MemoryRunStore store;
  private final WorkerInvariantChecker workers;
  private final Map<Long, ModelRun> models = new TreeMap<>();
  private final Set<String> endedNodes = new HashSet<>();
  private final Set<Long> announcedAsEnded = new HashSet<>();

  RunInvariantChecker(MemoryRunStore store, WorkerInvariantChecker workers) {
    this.store = store;
    this.workers = workers;
  }

  Map<Long, ModelRun> models() {
    return models;
  }

  /** Checks a stored commit, given the runs that its batch submitted and cancelled. */
  void stored(BatchResult commit, Map<Long, ModelRun> submitted, Set<Long> cancelled, long now) {
    submitted.forEach(
        (id, model) -> require(models.put(id, model) == null, "run ids are not reused", id));
    for (RunEvent event : commit.events()) {
      require(!announcedAsEnded.contains(event.runId()), "a run's end is its last event", event);
      if (event instanceof RunEvent.JobChanged change) {
        follow(change, commit.changes(), now);
      } else if (event instanceof RunEvent.RunChanged change) {
        if (change.status() == Status.FAILED_FINISHING
            && hasLostDirectory(change.runId())
            && workers.hasLostItsWorker(change.runId(), now)
            && !models.get(change.runId()).top.hasEnded()) {
          loseDirectory(change.runId(), commit.changes(), now);
        } else if (change.status() == Status.KILLING && cancelled.contains(change.runId())) {
          models.get(change.runId()).cancel();
        } else if (change.status().isFinal()) {
          announcedAsEnded.add(change.runId());
        }
      }
    }
    cancelled.forEach(id -> models.get(id).cancel());
    for (JobRecord job : commit.changes().jobs()) {
      if (job.job() > 0) {
        String key = job.runId() + " " + job.nestedId();
        require(!endedNodes.contains(key), "a node that has ended is never written again", job);
        if (job.status().isFinal()) {
          endedNodes.add(key);
        }
      }
    }
    if (!commit.changes().runs().isEmpty() || !submitted.isEmpty() || !cancelled.isEmpty()) {
      models.forEach(this::compare);
    }
  }

  private boolean hasLostDirectory(long runId) {
    return String.valueOf(store.run(runId).orElseThrow().progress().reason())
        .contains("was lost with the run's directory");
  }

  private void loseDirectory(long runId, RunChanges changes, long now) {
    ModelRun model = models.get(runId);
    require(
        model.needsItsDirectory(),
        "a run fails with its worker only if it may have left files there",
        runId);
    for (ModelNode job : model.nodes()) {
      if (!job.spec.isFlow() && job.status == Status.RUNNING) {
        AttemptRecord attempt = attemptOf(runId, job, changes);
        workers.trueOutcome(attempt, store.job(attempt.id()).reason(), now);
      }
    }
    model.loseDirectory();
  }

  private void follow(RunEvent.JobChanged change, RunChanges changes, long now) {
    ModelRun model = models.get(change.runId());
    ModelNode job = model.node(change.nestedId());
    boolean isActive = job.status == Status.RUNNING || job.status == Status.KILLING;
    if (change.status() == Status.RUNNING) {
      require(
          job.status == Status.QUEUED,
          "a job starts only after its parents, and if its condition holds",
          change,
          job.status);
      require(now >= job.notBefore, "a retry waits for its backoff", change);
      model.started(job);
    } else if (isActive && change.status() != Status.KILLING) {
      model.ended(
          job,
          workers.trueOutcome(attemptOf(change.runId(), job, changes), change.reason(), now),
          now);
    }
  }

  private AttemptRecord attemptOf(long runId, ModelNode job, RunChanges changes) {
    return changes.attempts().stream()
        .filter(
            attempt ->
                attempt.id().run().id() == runId
                    && attempt.id().number() == job.attempt
                    && store.job(attempt.id()).nestedId().equals(job.id))
        .findFirst()
        .orElseThrow(() -> new AssertionError("Job " + job.id + " ended without its attempt."));
  }

  private void compare(long runId, ModelRun model) {
    Optional<StoredRun> stored = store.load(runId, -1);
    require(stored.isPresent(), "an acknowledged run is stored", runId);
    Map<String, JobRecord> jobs = new HashMap<>();
    stored.get().jobs().forEach(job -> jobs.put(job.job() == 0 ? "" : job.nestedId(), job));
    for (ModelNode node : model.nodes()) {
      JobRecord job = jobs.get(node.id);
      require(
          node.status == (job == null ? Status.READY : job.status()),
          "a node has the status that the rules give",
          runId,
          node.id,
          node.status,
          job);
      require(
          node.attempt == (job == null ? 0 : job.attempt()),
          "retries are counted",
          node.attempt,
          job);
    }
    RunRecord.Progress run = stored.get().run().progress();
    require(
        run.status() == model.top.status,
        "a run has the status that the rules give",
        model.top.status,
        run);
    if (run.status() == Status.SUCCEEDED) {
      require(
          (run.reason() != null)
              == model.nodes().stream()
                  .anyMatch(
                      node ->
                          node.status == Status.FAILED || node.status == Status.FAILED_SUCCEEDED),
          "a run says whether it succeeded past a failure",
          run);
    }
    require(
        model.top.hasEnded() == (run.endTime() >= 0), "a run has an end time once it ends", run);
    require(
        model.top.hasEnded() == announcedAsEnded.contains(runId), "a run's end is announced", run);
  }

  void launched(Action.Launch launch) {
    ModelNode job =
        models.get(launch.attempt().run().id()).node(store.job(launch.attempt()).nestedId());
    require(
        job.status == Status.RUNNING && job.attempt == launch.attempt().number(),
        "only the present attempt of a running job is launched",
        launch.attempt(),
        job.status);
    Optional<String> seen =
        Optional.ofNullable(launch.properties().get("verdict")).map(Property::value);
    require(
        seen.equals(job.verdictSeen()),
        "a job sees the outputs of its direct parents",
        job.id,
        seen);
  }

  /**
   * Called when a heartbeat is being held although its worker has a free slot. Checks that no
   * queued job could use the slot.
   */
  void slotIdle(Heartbeat heartbeat, long now) {
    models.forEach(
        (id, model) -> {
          String placedOn = store.run(id).orElseThrow().progress().worker();
          if (placedOn == null
              ? model.nodes().stream()
                  .allMatch(
                      node ->
                          node.spec.isFlow()
                              || WorkerInvariantChecker.offers(heartbeat, node.spec.type()))
              : placedOn.equals(heartbeat.worker().id())) {
            for (ModelNode job : model.nodes()) {
              require(
                  job.status != Status.QUEUED
                      || job.notBefore > now
                      || !WorkerInvariantChecker.offers(heartbeat, job.spec.type()),
                  "no slot idles while a job could use it",
                  id,
                  job.id,
                  heartbeat);
            }
          }
        });
  }
}
