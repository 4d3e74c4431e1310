package dev.headway.scheduler;

import static java.util.Objects.requireNonNull;

import dev.headway.core.scheduling.Needs;
import dev.headway.core.scheduling.WaitingTask;
import dev.headway.core.worker.RunKey;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Waiting tasks that have the same queue, project, priority and requirements. Either all of them
 * fit a slot or none does, so skipping the group takes one check. Within the group, runs are served
 * round-robin.
 */
final class PendingTaskGroup {
  /** What the tasks of a group have in common. */
  record Key(String queue, long projectId, int priority, Needs needs) {
    static Key of(WaitingTask task) {
      return new Key(task.queue(), task.projectId(), task.priority(), task.needs());
    }
  }

  final Key key;

  /**
   * When the group was last served, or created if it never was, measured in the number of tasks
   * that the scheduler has handed out.
   */
  long lastServed;

  /** The tasks by run, in the order in which the runs are served next. No set is empty. */
  private final Map<RunKey, Set<WaitingTask>> byRun = new LinkedHashMap<>();

  PendingTaskGroup(Key key, long turn) {
    this.key = key;
    this.lastServed = turn;
  }

  void add(WaitingTask task) {
    byRun.computeIfAbsent(task.id().run(), run -> new LinkedHashSet<>()).add(task);
  }

  void remove(WaitingTask task) {
    byRun.computeIfPresent(
        task.id().run(), (run, tasks) -> tasks.remove(task) && tasks.isEmpty() ? null : tasks);
  }

  WaitingTask takeFirst() {
    WaitingTask first = byRun.values().iterator().next().iterator().next();
    Set<WaitingTask> rest = requireNonNull(byRun.remove(first.id().run()));
    rest.remove(first);
    if (!rest.isEmpty()) {
      byRun.put(first.id().run(), rest);
    }
    return first;
  }

  boolean isEmpty() {
    return byRun.isEmpty();
  }
}
