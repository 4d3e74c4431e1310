package dev.headway.jobtracker.dispatch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.scheduling.Needs;
import dev.headway.core.scheduling.TaskQueue;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.worker.RunningAttempt;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tracks the queued jobs. Jobs that are due are passed to the scheduler; retries are kept here
 * until their backoff has elapsed.
 */
public final class WaitingJobs {
  /** Groups the tasks that have the same queue and the same requirements. */
  public record GroupKey(String queue, Needs needs) {}

  private record DelayedRetry(long dueTime, TaskId task) {}

  private final TaskQueue scheduler;
  private final LiveRuns runs;
  private final TaskRequirements requirements;

  /** The jobs that the scheduler holds, by run id and node index. No inner map is empty. */
  private final Map<Long, Map<Integer, WaitingTask>> byRun = new HashMap<>();

  private final Map<GroupKey, Set<TaskId>> byGroup = new HashMap<>();
  private final NavigableSet<DelayedRetry> retries =
      new TreeSet<>(
          Comparator.comparingLong(DelayedRetry::dueTime)
              .thenComparingLong(retry -> retry.task().run().id())
              .thenComparingInt(retry -> retry.task().job()));

  /** The slot requests of plan stages, by run id. No set is empty. */
  private final Map<Long, Set<WaitingTask>> stageRequests = new HashMap<>();

  /** The time at which each queued job became due to start. */
  private final Map<TaskId, Long> dueSince = new HashMap<>();

  private boolean hasChanged;

  public WaitingJobs(TaskQueue scheduler, LiveRuns runs, TaskRequirements requirements) {
    this.scheduler = scheduler;
    this.runs = runs;
    this.requirements = requirements;
  }

  public TaskQueue scheduler() {
    return scheduler;
  }

  public void add(Run run, JobState job, long now) {
    dueSince.put(RunningAttempt.idOf(run, job).task(), Math.max(now, job.dueTime()));
    if (job.attempt() > 0 && job.dueTime() > now) {
      retries.add(new DelayedRetry(job.dueTime(), RunningAttempt.idOf(run, job).task()));
    } else {
      enqueue(run, job);
    }
  }

  public void remove(Run run, JobState job) {
    dueSince.remove(RunningAttempt.idOf(run, job).task());
    if (!retries.remove(new DelayedRetry(job.dueTime(), RunningAttempt.idOf(run, job).task()))) {
      Optional.ofNullable(of(run).get(job.node().index())).ifPresent(this::withdraw);
    }
  }

  /**
   * Recomputes the requirements of a run's tasks after the run was placed on a worker or lost it.
   */
  public void placementChanged(Run run) {
    for (WaitingTask task : List.copyOf(of(run).values())) {
      withdraw(task);
      enqueue(run, run.job(task.id()));
    }
  }

  public void releaseDueRetries(long now) {
    while (nextDueTime() <= now) {
      TaskId task = requireNonNull(retries.pollFirst()).task();
      Run run = runs.find(task.run()).orElseThrow();
      RunFault.guard(run, () -> enqueue(run, run.job(task)));
    }
  }

  public long nextDueTime() {
    return retries.isEmpty() ? Long.MAX_VALUE : retries.first().dueTime();
  }

  boolean isEmpty() {
    return byRun.isEmpty() && stageRequests.isEmpty();
  }

  /** Records that something has changed which may let any worker take a task. */
  public void markChanged() {
    hasChanged = true;
  }

  boolean getAndClearChanged() {
    boolean had = hasChanged;
    hasChanged = false;
    return had;
  }

  Optional<WaitingTask> take(FreeSlot slot) {
    Optional<WaitingTask> task = isEmpty() ? Optional.empty() : scheduler.take(slot);
    task.ifPresent(this::forget);
    return task;
  }

  /**
   * Returns how long a job that has just been given a slot waited for it, and stops tracking the
   * wait.
   */
  public long endWait(TaskId task, long now) {
    return now - requireNonNullElse(dueSince.remove(task), now);
  }

  /** Returns the run's jobs that the scheduler holds, by node index. */
  public Map<Integer, WaitingTask> of(Run run) {
    return byRun.getOrDefault(run.key().id(), Map.of());
  }

  public Map<GroupKey, Set<TaskId>> byGroup() {
    return byGroup;
  }

  private void enqueue(Run run, JobState job) {
    WaitingTask task = requirements.task(run, job);
    scheduler.add(task);
    byRun.computeIfAbsent(run.key().id(), id -> new LinkedHashMap<>()).put(task.id().job(), task);
    byGroup
        .computeIfAbsent(new GroupKey(task.queue(), task.needs()), kind -> new LinkedHashSet<>())
        .add(task.id());
    hasChanged = true;
  }

  private void withdraw(WaitingTask task) {
    scheduler.remove(task);
    forget(task);
  }

  public void addStageRequest(WaitingTask request) {
    scheduler.add(request);
    stageRequests
        .computeIfAbsent(request.id().run().id(), id -> new LinkedHashSet<>())
        .add(request);
    hasChanged = true;
  }

  public void withdrawStageRequest(WaitingTask request) {
    withdraw(request);
  }

  public Set<WaitingTask> stageRequestsOf(Run run) {
    return stageRequests.getOrDefault(run.key().id(), Set.of());
  }

  private void forget(WaitingTask task) {
    if (task.id().task() > 0) {
      stageRequests.computeIfPresent(
          task.id().run().id(), (id, all) -> all.remove(task) && all.isEmpty() ? null : all);
      return;
    }
    byRun.computeIfPresent(
        task.id().run().id(),
        (id, tasks) -> tasks.remove(task.id().job()) != null && tasks.isEmpty() ? null : tasks);
    byGroup.computeIfPresent(
        new GroupKey(task.queue(), task.needs()),
        (kind, tasks) -> tasks.remove(task.id()) && tasks.isEmpty() ? null : tasks);
  }
}
