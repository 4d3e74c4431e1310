package dev.headway.jobtracker.worker;

import dev.headway.core.scheduling.TaskQueue;
import dev.headway.internal.worker.AttemptId;
import dev.headway.jobtracker.run.Run;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The workers that the JobTracker knows, and the attempts that they have. */
public final class WorkerRegistry {
  private final Map<String, WorkerState> byId = new LinkedHashMap<>();

  /** The worker of each running attempt, by run id. No inner map is empty. */
  private final Map<Long, Map<AttemptId, String>> attemptsByRun = new HashMap<>();

  private final TaskQueue scheduler;

  // These three sets track which workers need attention, so that the cost of a batch depends on its
  // changes and not on the size of the cluster.
  private final Set<WorkerState> needingActions = new LinkedHashSet<>();
  private final Set<WorkerState> dispatchCandidates = new LinkedHashSet<>();
  private final Set<WorkerState> possiblyAvailable = new LinkedHashSet<>();

  public WorkerRegistry(TaskQueue scheduler) {
    this.scheduler = scheduler;
  }

  public Collection<WorkerState> all() {
    return byId.values();
  }

  public Optional<WorkerState> find(@Nullable String id) {
    return Optional.ofNullable(byId.get(id));
  }

  public WorkerState register(String id, long now) {
    return byId.computeIfAbsent(id, key -> new WorkerState(id, now));
  }

  /** Removes a worker, which must have no attempts. */
  public void forget(WorkerState worker) {
    byId.remove(worker.id);
    dispatchCandidates.remove(worker);
    possiblyAvailable.remove(worker);
  }

  public void add(WorkerState worker, RunningAttempt attempt) {
    worker.attempts.put(attempt.id, attempt);
    needsActions(worker);
    attemptsByRun
        .computeIfAbsent(attempt.id.run().id(), run -> new HashMap<>())
        .put(attempt.id, worker.id);
    if (attempt.holdsSlot) {
      scheduler.started(attempt.task);
    }
  }

  public void remove(WorkerState worker, RunningAttempt attempt) {
    worker.attempts.remove(attempt.id);
    needsActions(worker);
    possiblyAvailable.add(worker);
    attemptsByRun.computeIfPresent(
        attempt.id.run().id(),
        (run, all) -> all.remove(attempt.id) != null && all.isEmpty() ? null : all);
    releaseSlot(attempt);
  }

  public void releaseSlot(RunningAttempt attempt) {
    if (attempt.holdsSlot) {
      attempt.holdsSlot = false;
      scheduler.ended(attempt.task);
    }
  }

  public Map<AttemptId, String> attemptsOf(long runId) {
    return attemptsByRun.getOrDefault(runId, Map.of());
  }

  /**
   * Returns whether the available job types are known: there is at least one worker, and all have
   * reported.
   */
  public boolean haveAllReported() {
    return !byId.isEmpty()
        && byId.values().stream().allMatch(worker -> worker.lastHeartbeat != null);
  }

  public void heartbeatReceived(WorkerState worker) {
    needsActions(worker);
    dispatchCandidates.add(worker);
    possiblyAvailable.add(worker);
  }

  /**
   * Records that a job is now waiting for this particular worker. The job may be instant, so the
   * worker is considered even if it has no free slot.
   */
  public void jobWaitingFor(@Nullable String id) {
    find(id).ifPresent(dispatchCandidates::add);
  }

  /**
   * Tells the workers that may have run a killed run's jobs to kill the processes that those jobs
   * left behind.
   */
  public void runKilled(Run run) {
    for (WorkerState worker :
        run.policy().isSpread() || run.hasHadPlans()
            ? all()
            : find(run.worker()).stream().toList()) {
      worker.killedRuns.add(run.key());
      needsActions(worker);
    }
  }

  /** Records that the worker's actions may have changed, and must be computed again. */
  public void needsActions(WorkerState worker) {
    needingActions.add(worker);
  }

  public List<WorkerState> takeNeedingActions() {
    List<WorkerState> taken = List.copyOf(needingActions);
    needingActions.clear();
    return taken;
  }

  /**
   * Returns the workers to offer tasks to. These are the workers that have sent a heartbeat or been
   * waited for since the last call, which can take an instant job even if they are full.
   *
   * @param all whether to add every other worker that is polling and has a free slot
   */
  public List<WorkerState> takeAvailable(boolean all) {
    Set<WorkerState> open = new LinkedHashSet<>();
    if (all) {
      possiblyAvailable.removeIf(worker -> !worker.isAvailable());
      open.addAll(possiblyAvailable);
    }
    dispatchCandidates.stream().filter(worker -> worker.poll != null).forEach(open::add);
    dispatchCandidates.clear();
    return List.copyOf(open);
  }
}
