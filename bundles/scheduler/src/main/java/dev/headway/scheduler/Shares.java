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
final class Shares {
  private record Tenant(String queue, long projectId) {}

  private record Rank(Tenant tenant, int priority) {}

  private final Supplier<ClusterRules> rules;
  private final Map<String, Integer> byQueue = new HashMap<>();
  private final Map<Tenant, Integer> byProject = new HashMap<>();
  private final Map<Rank, Integer> byPriority = new HashMap<>();
  private final Map<String, Integer> byPool = new HashMap<>();

  Shares(Supplier<ClusterRules> rules) {
    this.rules = rules;
  }

  void count(WaitingTask task, int change) {
    add(byQueue, task.queue(), change);
    add(byProject, new Tenant(task.queue(), task.projectId()), change);
    add(byPriority, new Rank(new Tenant(task.queue(), task.projectId()), task.priority()), change);
    Optional.ofNullable(task.needs().pool()).ifPresent(pool -> add(byPool, pool, change));
  }

  private static <K> void add(Map<K, Integer> counts, K key, int change) {
    counts.merge(key, change, (count, more) -> count + more == 0 ? null : count + more);
  }

  /** Returns the number of slots that the queue uses, divided by its weight. */
  double ofQueue(Line.Key line) {
    return (double) byQueue.getOrDefault(line.queue(), 0)
        / rules.get().queue(line.queue()).weight();
  }

  int ofProject(Line.Key line) {
    return byProject.getOrDefault(new Tenant(line.queue(), line.projectId()), 0);
  }

  /**
   * Returns whether the group's project has a task of the same priority running in the same queue.
   */
  boolean isServed(Line.Key line) {
    return byPriority.containsKey(
        new Rank(new Tenant(line.queue(), line.projectId()), line.priority()));
  }

  boolean hasRoom(Line.Key line) {
    String pool = line.needs().pool();
    return !isQueueFull(line)
        && (pool == null
            || byPool.getOrDefault(pool, 0) < rules.get().pools().getOrDefault(pool, 0));
  }

  /** Returns whether one more task of the group would fill its pool or its queue. */
  boolean isAtLastPlace(Line.Key line) {
    return shareLastPlace(line, line);
  }

  /**
   * Returns whether one more task of the first group would fill a pool or a queue that the second
   * group also needs.
   */
  boolean shareLastPlace(Line.Key line, Line.Key other) {
    String pool = line.needs().pool();
    return (line.queue().equals(other.queue())
            && byQueue.getOrDefault(line.queue(), 0) + 1 == rules.get().queue(line.queue()).cap())
        || (pool != null
            && pool.equals(other.needs().pool())
            && byPool.getOrDefault(pool, 0) + 1 == rules.get().pools().getOrDefault(pool, 0));
  }

  private boolean isQueueFull(Line.Key line) {
    return byQueue.getOrDefault(line.queue(), 0) >= rules.get().queue(line.queue()).cap();
  }

  Optional<String> obstacle(Line.Key line) {
    if (hasRoom(line)) {
      return Optional.empty();
    }
    if (isQueueFull(line)) {
      return Optional.of(
          "Waiting for room in the queue '%s', which may have %d running."
              .formatted(line.queue(), rules.get().queue(line.queue()).cap()));
    }
    String pool = line.needs().pool();
    Integer size = rules.get().pools().get(pool);
    return Optional.of(
        size == null
            ? "Waiting for an admin to make the pool '%s'.".formatted(pool)
            : "Waiting for room in the pool '%s', which may have %d running."
                .formatted(pool, size));
  }
}
