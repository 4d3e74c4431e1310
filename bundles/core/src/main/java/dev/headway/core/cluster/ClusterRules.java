package dev.headway.core.cluster;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What admins have decided about how the workers are used.
 *
 * @param pools how many jobs of each may run at once
 * @param standings of the workers that are not active, by their ids
 * @param bundles the SHA-1 of each job-type bundle that every worker is to have, by its name
 * @param earlierBundles likewise, of the jar that each of them replaced
 * @param isCluster whether there has ever been a worker beside a single server's own
 */
public record ClusterRules(
    Map<String, Queue> queues,
    Map<String, Integer> pools,
    Map<String, Standing> standings,
    Map<String, String> bundles,
    Map<String, String> earlierBundles,
    boolean isCluster) {
  public static final String DEFAULT_QUEUE = "default";
  public static final ClusterRules NONE =
      new ClusterRules(
          Map.of(DEFAULT_QUEUE, Queue.PLAIN), Map.of(), Map.of(), Map.of(), Map.of(), false);

  public ClusterRules {
    // Stored rules may lack it.
    earlierBundles = requireNonNullElse(earlierBundles, Map.of());
  }

  /**
   * A share of the slots.
   *
   * @param weight its share, against those of the other queues that have jobs waiting
   * @param cap how many of its jobs may run at once
   * @param isRunning false if it takes no new runs
   * @param users with {@code projects}, whose runs it takes; anybody's if both are empty
   */
  public record Queue(
      int weight, int cap, boolean isRunning, Set<String> users, Set<String> projects) {
    public static final Queue PLAIN = new Queue(1, Integer.MAX_VALUE, true, Set.of(), Set.of());

    public boolean admits(String user, String project) {
      return (users.isEmpty() && projects.isEmpty())
          || users.contains(user)
          || projects.stream().anyMatch(project::equalsIgnoreCase);
    }
  }

  /** What a worker may be given. */
  public enum Standing {
    ACTIVE,
    /** Only the jobs of the runs that it has. */
    DRAINING,
    /** Nothing. What it had is lost. */
    DECOMMISSIONED
  }

  /** The runs of a queue that has been deleted go on as in a plain one. */
  public Queue queue(String name) {
    return queues.getOrDefault(name, Queue.PLAIN);
  }

  public Standing standing(String worker) {
    return standings.getOrDefault(worker, Standing.ACTIVE);
  }

  /** With null, it is removed. */
  public ClusterRules withQueue(String name, @Nullable Queue queue) {
    return new ClusterRules(
        with(queues, name, queue), pools, standings, bundles, earlierBundles, isCluster);
  }

  /** With null, it is removed. */
  public ClusterRules withPool(String name, @Nullable Integer size) {
    return new ClusterRules(
        queues, with(pools, name, size), standings, bundles, earlierBundles, isCluster);
  }

  public ClusterRules withStanding(String worker, Standing standing) {
    return new ClusterRules(
        queues,
        pools,
        with(standings, worker, standing == Standing.ACTIVE ? null : standing),
        bundles,
        earlierBundles,
        isCluster);
  }

  /** With null, it is removed. */
  public ClusterRules withBundle(String name, @Nullable String sha1) {
    return Objects.equals(sha1, bundles.get(name))
        ? this
        : new ClusterRules(
            queues,
            pools,
            standings,
            with(bundles, name, sha1),
            with(earlierBundles, name, sha1 == null ? null : bundles.get(name)),
            isCluster);
  }

  public ClusterRules asCluster() {
    return new ClusterRules(queues, pools, standings, bundles, earlierBundles, true);
  }

  private static <T> Map<String, T> with(Map<String, T> entries, String name, @Nullable T value) {
    Map<String, T> changed = new TreeMap<>(entries);
    changed.compute(name, (key, old) -> value);
    return changed;
  }
}
