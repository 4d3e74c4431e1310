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

  /** The worker of each of a run's attempts, by the run's id. None is empty. */
  private final Map<Long, Map<AttemptId, String>> ofRuns = new HashMap<>();

  private final TaskQueue scheduler;

  // With these a batch costs in proportion to its own news, and not to the size of the cluster.
  private final Set<WorkerState> needingOrders = new LinkedHashSet<>();
  private final Set<WorkerState> dueAnOffer = new LinkedHashSet<>();
  private final Set<WorkerState> perhapsOpen = new LinkedHashSet<>();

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

  /** It must have no attempts. */
  public void forget(WorkerState worker) {
    byId.remove(worker.id);
    dueAnOffer.remove(worker);
    perhapsOpen.remove(worker);
  }

  public void add(WorkerState worker, RunningAttempt attempt) {
    worker.attempts.put(attempt.id, attempt);
    needsOrders(worker);
    ofRuns
        .computeIfAbsent(attempt.id.run().id(), run -> new HashMap<>())
        .put(attempt.id, worker.id);
    if (attempt.holdsSlot) {
      scheduler.started(attempt.task);
    }
  }

  public void remove(WorkerState worker, RunningAttempt attempt) {
    worker.attempts.remove(attempt.id);
    needsOrders(worker);
    perhapsOpen.add(worker);
    ofRuns.computeIfPresent(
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
    return ofRuns.getOrDefault(runId, Map.of());
  }

  /**
   * Whether it is known which job types the workers have: there are some, and all have reported.
   */
  public boolean areKnown() {
    return !byId.isEmpty() && byId.values().stream().allMatch(worker -> worker.latest != null);
  }

  public void heard(WorkerState worker) {
    needsOrders(worker);
    dueAnOffer.add(worker);
    perhapsOpen.add(worker);
  }

  /** A job now waits for this worker alone, and may need no slot. */
  public void awaited(@Nullable String id) {
    find(id).ifPresent(dueAnOffer::add);
  }

  /** Has the workers that ran its jobs end what those left running. */
  public void killed(Run run) {
    for (WorkerState worker :
        run.terms().isSpread() || run.hasHadPlans()
            ? all()
            : find(run.worker()).stream().toList()) {
      worker.killedRuns.add(run.key());
      needsOrders(worker);
    }
  }

  /** Something has happened that may change its orders. */
  public void needsOrders(WorkerState worker) {
    needingOrders.add(worker);
  }

  public List<WorkerState> takeNeedingOrders() {
    List<WorkerState> taken = List.copyOf(needingOrders);
    needingOrders.clear();
    return taken;
  }

  /**
   * Those that have been heard or awaited since the last call, which may take an instant job even
   * if they are full, and if asked all others that are open.
   */
  public List<WorkerState> takeOpen(boolean all) {
    Set<WorkerState> open = new LinkedHashSet<>();
    if (all) {
      perhapsOpen.removeIf(worker -> !worker.isOpen());
      open.addAll(perhapsOpen);
    }
    dueAnOffer.stream().filter(worker -> worker.poll != null).forEach(open::add);
    dueAnOffer.clear();
    return List.copyOf(open);
  }
}
