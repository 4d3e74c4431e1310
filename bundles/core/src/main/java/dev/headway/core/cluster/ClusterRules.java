package dev.headway.core.cluster;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The cluster configuration that admins have set: queues, pools, the states of workers and the
 * job-type bundles for all workers. The {@code with} methods return a changed copy.
 *
 * @param queues the queues, by name
 * @param pools the number of jobs that may run at once in each pool, by the pool's name
 * @param standings the state of each worker that is not active, by the worker's id
 * @param bundles the SHA-1 of each job-type bundle that every worker must have, by the bundle's
 *     name
 * @param earlierBundles the SHA-1 of the jar that each of those bundles replaced, by the bundle's
 *     name
 * @param isCluster whether there has ever been a worker other than the built-in worker of a single
 *     server
 */
public record ClusterRules(
    Map<String, Queue> queues,
    Map<String, Integer> pools,
    Map<String, Standing> standings,
    Map<String, String> bundles,
    Map<String, String> earlierBundles,
    boolean isCluster) {
  /** The name of the queue for runs that name no other. */
  public static final String DEFAULT_QUEUE = "default";

  /** The rules before an admin has changed anything: only the default queue exists. */
  public static final ClusterRules NONE =
      new ClusterRules(
          Map.of(DEFAULT_QUEUE, Queue.PLAIN), Map.of(), Map.of(), Map.of(), Map.of(), false);

  public ClusterRules {
    // Rules that are read from the store may not have this component.
    earlierBundles = requireNonNullElse(earlierBundles, Map.of());
  }

  /**
   * The configuration of one queue, which gets a share of the cluster's slots.
   *
   * @param weight the queue's share, relative to the weights of the other queues that have jobs
   *     waiting
   * @param cap the maximum number of the queue's jobs that may run at once
   * @param isRunning false if the queue accepts no new runs
   * @param users the users whose runs the queue accepts
   * @param projects the projects whose runs the queue accepts. If this and {@code users} are both
   *     empty, the queue accepts all runs
   */
  public record Queue(
      int weight, int cap, boolean isRunning, Set<String> users, Set<String> projects) {
    /** The default configuration: a weight of 1, no cap, and open to all runs. */
    public static final Queue PLAIN = new Queue(1, Integer.MAX_VALUE, true, Set.of(), Set.of());

    /**
     * Returns whether {@link #users} and {@link #projects} allow a run by this user of this
     * project. It does not check {@code isRunning}.
     */
    public boolean admits(String user, String project) {
      return (users.isEmpty() && projects.isEmpty())
          || users.contains(user)
          || projects.stream().anyMatch(project::equalsIgnoreCase);
    }
  }

  /** The administrative state of a worker, which decides what work it may be given. */
  public enum Standing {
    /** The worker may be given any work. */
    ACTIVE,
    /** The worker gets no new runs, but still gets the jobs of the runs that it already has. */
    DRAINING,
    /** The worker gets no work, and the work that it had counts as lost. */
    DECOMMISSIONED
  }

  /**
   * Returns the named queue. For a queue that does not exist it returns {@link Queue#PLAIN}, so the
   * runs of a deleted queue continue with the default configuration.
   */
  public Queue queue(String name) {
    return queues.getOrDefault(name, Queue.PLAIN);
  }

  /**
   * Returns the state of the worker with the given id. A worker is active unless an admin has
   * changed that.
   */
  public Standing standing(String worker) {
    return standings.getOrDefault(worker, Standing.ACTIVE);
  }

  /** Returns a copy in which the named queue is set, or is removed if {@code queue} is null. */
  public ClusterRules withQueue(String name, @Nullable Queue queue) {
    return new ClusterRules(
        with(queues, name, queue), pools, standings, bundles, earlierBundles, isCluster);
  }

  /**
   * Returns a copy in which the named pool has the given size, or is removed if {@code size} is
   * null.
   */
  public ClusterRules withPool(String name, @Nullable Integer size) {
    return new ClusterRules(
        queues, with(pools, name, size), standings, bundles, earlierBundles, isCluster);
  }

  /** Returns a copy in which the worker with the given id has the given state. */
  public ClusterRules withStanding(String worker, Standing standing) {
    return new ClusterRules(
        queues,
        pools,
        with(standings, worker, standing == Standing.ACTIVE ? null : standing),
        bundles,
        earlierBundles,
        isCluster);
  }

  /**
   * Returns a copy in which the named bundle has the given SHA-1, or is removed if {@code sha1} is
   * null. The SHA-1 that is replaced moves to {@code earlierBundles}.
   */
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

  /** Returns a copy in which {@code isCluster} is true. */
  public ClusterRules asCluster() {
    return new ClusterRules(queues, pools, standings, bundles, earlierBundles, true);
  }

  private static <T> Map<String, T> with(Map<String, T> entries, String name, @Nullable T value) {
    Map<String, T> changed = new TreeMap<>(entries);
    changed.compute(name, (key, old) -> value);
    return changed;
  }
}
