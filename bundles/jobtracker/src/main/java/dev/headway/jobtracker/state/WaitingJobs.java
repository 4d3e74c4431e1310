package dev.headway.jobtracker.state;

import static java.util.Objects.requireNonNull;

import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.scheduling.TaskQueue;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.worker.TaskId;
import dev.headway.jobtracker.run.Job;
import dev.headway.jobtracker.run.Run;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The queued jobs: those that are due are with the scheduler, and retries wait here until then. */
final class WaitingJobs {
  private record Retry(long dueTime, WaitingTask task) {}

  private final TaskQueue queue;

  /** What is with the scheduler, by job type. */
  private final Map<String, Set<TaskId>> due = new HashMap<>();

  private final NavigableSet<Retry> retries =
      new TreeSet<>(
          Comparator.comparingLong(Retry::dueTime)
              .thenComparingLong(retry -> retry.task().id().run().id())
              .thenComparingInt(retry -> retry.task().id().job()));

  WaitingJobs(TaskQueue queue) {
    this.queue = queue;
  }

  void add(Run run, Job job, long now) {
    if (job.dueTime() > now) {
      retries.add(new Retry(job.dueTime(), task(run, job)));
    } else {
      enqueue(task(run, job));
    }
  }

  void remove(Run run, Job job) {
    if (!retries.remove(new Retry(job.dueTime(), task(run, job)))) {
      queue.remove(task(run, job));
      forget(task(run, job));
    }
  }

  void releaseDueRetries(long now) {
    while (nextDueTime() <= now) {
      enqueue(requireNonNull(retries.pollFirst()).task());
    }
  }

  long nextDueTime() {
    return retries.isEmpty() ? Long.MAX_VALUE : retries.first().dueTime();
  }

  Optional<TaskId> take(FreeSlot slot) {
    Optional<WaitingTask> task = queue.take(slot);
    task.ifPresent(this::forget);
    return task.map(WaitingTask::id);
  }

  Map<String, Set<TaskId>> dueByType() {
    return due;
  }

  private void enqueue(WaitingTask task) {
    queue.add(task);
    due.computeIfAbsent(task.jobType(), type -> new LinkedHashSet<>()).add(task.id());
  }

  private void forget(WaitingTask task) {
    due.computeIfPresent(
        task.jobType(),
        (type, tasks) -> {
          tasks.remove(task.id());
          return tasks.isEmpty() ? null : tasks;
        });
  }

  private static WaitingTask task(Run run, Job job) {
    return new WaitingTask(
        Attempt.idOf(run, job).task(), job.node().definition().type(), run.priority());
  }
}
