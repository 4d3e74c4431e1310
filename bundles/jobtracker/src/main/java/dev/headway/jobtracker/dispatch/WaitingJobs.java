package dev.headway.jobtracker.dispatch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.scheduling.Needs;
import dev.headway.core.scheduling.TaskQueue;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.run.Job;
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

/** The queued jobs: those that are due are with the scheduler, and retries wait here until then. */
public final class WaitingJobs {
  /** Tasks that wait for the same thing. */
  public record Kind(String queue, Needs needs) {}

  private record Retry(long dueTime, TaskId task) {}

  private final TaskQueue scheduler;
  private final LiveRuns runs;
  private final TaskRequirements demands;

  /** What is with the scheduler, by the run's id and the job's position. None is empty. */
  private final Map<Long, Map<Integer, WaitingTask>> byRun = new HashMap<>();

  private final Map<Kind, Set<TaskId>> byKind = new HashMap<>();
  private final NavigableSet<Retry> retries =
      new TreeSet<>(
          Comparator.comparingLong(Retry::dueTime)
              .thenComparingLong(retry -> retry.task().run().id())
              .thenComparingInt(retry -> retry.task().job()));

  /** Those of the stages of plans, by the id of their run. None is empty. */
  private final Map<Long, Set<WaitingTask>> tickets = new HashMap<>();

  /** Since when each queued job could have started. */
  private final Map<TaskId, Long> dueSince = new HashMap<>();

  private boolean hasChanged;

  public WaitingJobs(TaskQueue scheduler, LiveRuns runs, TaskRequirements demands) {
    this.scheduler = scheduler;
    this.runs = runs;
    this.demands = demands;
  }

  public TaskQueue scheduler() {
    return scheduler;
  }

  public void add(Run run, Job job, long now) {
    dueSince.put(RunningAttempt.idOf(run, job).task(), Math.max(now, job.dueTime()));
    if (job.dueTime() > now) {
      retries.add(new Retry(job.dueTime(), RunningAttempt.idOf(run, job).task()));
    } else {
      enqueue(run, job);
    }
  }

  public void remove(Run run, Job job) {
    dueSince.remove(RunningAttempt.idOf(run, job).task());
    if (!retries.remove(new Retry(job.dueTime(), RunningAttempt.idOf(run, job).task()))) {
      Optional.ofNullable(of(run).get(job.node().index())).ifPresent(this::withdraw);
    }
  }

  /** The run has been placed on a worker, or has lost it, so its tasks need something else. */
  public void moved(Run run) {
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
    return byRun.isEmpty() && tickets.isEmpty();
  }

  /** Something has happened that may let a task go to any worker. */
  public void noteChange() {
    hasChanged = true;
  }

  boolean takeChange() {
    boolean had = hasChanged;
    hasChanged = false;
    return had;
  }

  Optional<TaskId> take(FreeSlot slot) {
    Optional<WaitingTask> task = isEmpty() ? Optional.empty() : scheduler.take(slot);
    task.ifPresent(this::forget);
    return task.map(WaitingTask::id);
  }

  /** For a job that has just been taken: how long it had waited for a slot. */
  public long endWait(TaskId task, long now) {
    return now - requireNonNullElse(dueSince.remove(task), now);
  }

  /** By the jobs' positions. */
  public Map<Integer, WaitingTask> of(Run run) {
    return byRun.getOrDefault(run.key().id(), Map.of());
  }

  public Map<Kind, Set<TaskId>> byKind() {
    return byKind;
  }

  private void enqueue(Run run, Job job) {
    WaitingTask task = demands.task(run, job);
    scheduler.add(task);
    byRun.computeIfAbsent(run.key().id(), id -> new LinkedHashMap<>()).put(task.id().job(), task);
    byKind
        .computeIfAbsent(new Kind(task.queue(), task.needs()), kind -> new LinkedHashSet<>())
        .add(task.id());
    hasChanged = true;
  }

  private void withdraw(WaitingTask task) {
    scheduler.remove(task);
    forget(task);
  }

  public void addTicket(WaitingTask ticket) {
    scheduler.add(ticket);
    tickets.computeIfAbsent(ticket.id().run().id(), id -> new LinkedHashSet<>()).add(ticket);
    hasChanged = true;
  }

  public void withdrawTicket(WaitingTask ticket) {
    withdraw(ticket);
  }

  public Set<WaitingTask> ticketsOf(Run run) {
    return tickets.getOrDefault(run.key().id(), Set.of());
  }

  private void forget(WaitingTask task) {
    if (task.id().task() > 0) {
      tickets.computeIfPresent(
          task.id().run().id(), (id, all) -> all.remove(task) && all.isEmpty() ? null : all);
      return;
    }
    byRun.computeIfPresent(
        task.id().run().id(),
        (id, tasks) -> tasks.remove(task.id().job()) != null && tasks.isEmpty() ? null : tasks);
    byKind.computeIfPresent(
        new Kind(task.queue(), task.needs()),
        (kind, tasks) -> tasks.remove(task.id()) && tasks.isEmpty() ? null : tasks);
  }
}
