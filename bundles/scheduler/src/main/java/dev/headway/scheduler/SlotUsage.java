package dev.headway.scheduler;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.scheduling.WaitingTask;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Counts the slots that each queue, project and pool uses, and checks them against their limits.
 */
final class SlotUsage {
  private record QueueProject(String queue, long projectId) {}

  private record PriorityKey(QueueProject project, int priority) {}

  private final Supplier<ClusterRules> rules;
  private final Map<String, Integer> byQueue = new HashMap<>();
  private final Map<QueueProject, Integer> byProject = new HashMap<>();
  private final Map<PriorityKey, Integer> byPriority = new HashMap<>();
  private final Map<String, Integer> byPool = new HashMap<>();

  SlotUsage(Supplier<ClusterRules> rules) {
    this.rules = rules;
  }

  void count(WaitingTask task, int change) {
    add(byQueue, task.queue(), change);
    add(byProject, new QueueProject(task.queue(), task.projectId()), change);
    add(
        byPriority,
        new PriorityKey(new QueueProject(task.queue(), task.projectId()), task.priority()),
        change);
    Optional.ofNullable(task.needs().pool()).ifPresent(pool -> add(byPool, pool, change));
  }

  private static <K> void add(Map<K, Integer> counts, K key, int change) {
    counts.merge(key, change, (count, more) -> count + more == 0 ? null : count + more);
  }

  /** Returns the number of slots that the queue uses, divided by its weight. */
  double weightedQueueUsage(PendingTaskGroup.Key key) {
    return (double) byQueue.getOrDefault(key.queue(), 0) / rules.get().queue(key.queue()).weight();
  }

  int projectUsage(PendingTaskGroup.Key key) {
    return byProject.getOrDefault(new QueueProject(key.queue(), key.projectId()), 0);
  }

  /**
   * Returns whether the group's project has a task of the same priority running in the same queue.
   */
  boolean hasRunningTask(PendingTaskGroup.Key key) {
    return byPriority.containsKey(
        new PriorityKey(new QueueProject(key.queue(), key.projectId()), key.priority()));
  }

  boolean hasRoom(PendingTaskGroup.Key key) {
    String pool = key.needs().pool();
    return !isQueueFull(key)
        && (pool == null
            || byPool.getOrDefault(pool, 0) < rules.get().pools().getOrDefault(pool, 0));
  }

  /** Returns whether one more task of the group would fill its pool or its queue. */
  boolean isAtLastPlace(PendingTaskGroup.Key key) {
    return competeForLastPlace(key, key);
  }

  /**
   * Returns whether one more task of the first group would fill a pool or a queue that the second
   * group also needs.
   */
  boolean competeForLastPlace(PendingTaskGroup.Key key, PendingTaskGroup.Key other) {
    String pool = key.needs().pool();
    return (key.queue().equals(other.queue())
            && byQueue.getOrDefault(key.queue(), 0) + 1 == rules.get().queue(key.queue()).cap())
        || (pool != null
            && pool.equals(other.needs().pool())
            && byPool.getOrDefault(pool, 0) + 1 == rules.get().pools().getOrDefault(pool, 0));
  }

  private boolean isQueueFull(PendingTaskGroup.Key key) {
    return byQueue.getOrDefault(key.queue(), 0) >= rules.get().queue(key.queue()).cap();
  }

  Optional<String> obstacle(PendingTaskGroup.Key key) {
    if (hasRoom(key)) {
      return Optional.empty();
    }
    if (isQueueFull(key)) {
      return Optional.of(
          "Waiting for room in the queue '%s', which may have %d running."
              .formatted(key.queue(), rules.get().queue(key.queue()).cap()));
    }
    String pool = key.needs().pool();
    Integer size = rules.get().pools().get(pool);
    return Optional.of(
        size == null
            ? "Waiting for an admin to make the pool '%s'.".formatted(pool)
            : "Waiting for room in the pool '%s', which may have %d running."
                .formatted(pool, size));
  }
}
