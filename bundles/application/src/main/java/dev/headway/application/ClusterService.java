package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.auth.user.UserRegistry;
import dev.headway.core.RefusedException;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.user.Right;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.project.ProjectCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Manages workers, queues, pools and the job-type bundles that are installed on all workers. Any
 * user may read them, and server admins may change them.
 */
public final class ClusterService {
  private static final int MAX_QUEUES_OR_POOLS = 10_000;

  /** The names of the users and projects whose runs a queue accepts. */
  public record QueueMembers(List<String> users, List<String> projects) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ClusterProtocol cluster;
  private final ProjectCatalog catalog;
  private final UserRegistry users;

  ClusterService(AccessControl access, BackendServices services, UserRegistry users) {
    this.users = users;
    this.access = access;
    this.auditor = services.auditor();
    this.cluster = services.cluster();
    this.catalog = services.catalog();
  }

  public ClusterRules rules() {
    return cluster.rules();
  }

  /**
   * Returns the members of a queue that the caller may see. Admins see all of them. Other users see
   * only themselves and the projects that they can read.
   */
  public QueueMembers visibleMembers(Caller caller, ClusterRules.Queue queue) {
    boolean isAdmin = caller.user().has(Right.ADMIN);
    return new QueueMembers(
        queue.users().stream().filter(user -> isAdmin || user.equals(caller.name())).toList(),
        queue.projects().stream()
            .filter(
                name ->
                    isAdmin
                        || catalog
                            .find(name)
                            .filter(project -> AccessControl.canRead(caller, project))
                            .isPresent())
            .toList());
  }

  public ClusterProtocol.Load load() {
    return cluster.load();
  }

  public void setStanding(Caller caller, String worker, ClusterRules.Standing standing) {
    access.require(caller, Right.ADMIN);
    if (!load().workers().contains(worker) && !rules().standings().containsKey(worker)) {
      throw RefusedException.notFound("There is no worker '%s'.".formatted(worker));
    }
    change(
        caller,
        rules -> rules.withStanding(worker, standing),
        "Worker %s is %s.".formatted(worker, standing));
  }

  /** Takes a decommissioned worker off the list. If it connects again, it is told to stop. */
  public void removeWorker(Caller caller, String worker) {
    access.require(caller, Right.ADMIN);
    if (!load().workers().contains(worker)) {
      throw RefusedException.notFound("There is no worker '%s'.".formatted(worker));
    }
    auditor.record(
        caller,
        -1,
        "SERVER",
        "Removed worker %s.".formatted(worker),
        () -> cluster.removeWorker(worker));
  }

  /**
   * Adds or changes a queue. The function receives the existing queue, or a queue with default
   * values.
   */
  public void putQueue(Caller caller, String name, UnaryOperator<ClusterRules.Queue> update) {
    change(
        caller,
        rules -> {
          ClusterRules.Queue old = rules.queue(checkNewName("queue", name, rules.queues()));
          ClusterRules.Queue queue = update.apply(old);
          checkNewMembers(old, queue);
          if (queue.weight() < 1 || queue.cap() < 0) {
            throw RefusedException.invalid(
                queue.weight() < 1 ? "'weight' must be at least 1." : "'cap' cannot be negative.");
          }
          return rules.withQueue(name, queue);
        },
        "Set the queue " + name + ".");
  }

  /**
   * A misspelt name would keep out the runs that it was meant to let in. Earlier names may be gone.
   */
  private void checkNewMembers(ClusterRules.Queue old, ClusterRules.Queue queue) {
    for (String project : queue.projects()) {
      if (!old.projects().contains(project) && catalog.find(project).isEmpty()) {
        throw RefusedException.invalid("There is no project named '%s'.".formatted(project));
      }
    }
    for (String user : queue.users()) {
      if (!old.users().contains(user)
          && users.find(user).filter(found -> found.name().equals(user)).isEmpty()) {
        throw RefusedException.invalid("There is no user named '%s'.".formatted(user));
      }
    }
  }

  public void deleteQueue(Caller caller, String name) {
    change(
        caller,
        rules -> {
          if (requireExisting("queue", name, rules.queues()).equals(ClusterRules.DEFAULT_QUEUE)) {
            throw RefusedException.conflict("The default queue can be stopped, but not deleted.");
          }
          return rules.withQueue(name, null);
        },
        "Deleted the queue " + name + ".");
  }

  public void putPool(Caller caller, String name, int size) {
    change(
        caller,
        rules -> {
          if (size < 0) {
            throw RefusedException.invalid("'size' cannot be negative.");
          }
          return rules.withPool(checkNewName("pool", name, rules.pools()), size);
        },
        "Set the pool " + name + " to " + size + ".");
  }

  public void deletePool(Caller caller, String name) {
    change(
        caller,
        rules -> rules.withPool(requireExisting("pool", name, rules.pools()), null),
        "Deleted the pool " + name + ".");
  }

  /**
   * Installs a job-type bundle on all workers, and returns its name. The jar is read only after the
   * caller has been confirmed as an admin.
   */
  public String install(Caller caller, Supplier<Path> jar) {
    access.require(caller, Right.ADMIN);
    Path file = jar.get();
    String name = cluster.bundleNameOf(file);
    auditor.record(
        caller,
        -1,
        "SERVER",
        "Installed the bundle " + name + " on all workers.",
        () -> cluster.install(file));
    return name;
  }

  /** Restores the jar that the bundle replaced. A second rollback undoes the first. */
  public void rollBack(Caller caller, String name) {
    change(
        caller,
        rules ->
            rules.withBundle(
                name,
                Optional.ofNullable(
                        rules
                            .earlierBundles()
                            .get(requireExisting("bundle", name, rules.bundles())))
                    .orElseThrow(
                        () ->
                            RefusedException.conflict(
                                "The bundle %s has no earlier jar to roll back to."
                                    .formatted(name)))),
        "Rolled the bundle " + name + " back on all workers.");
  }

  public void uninstall(Caller caller, String name) {
    change(
        caller,
        rules -> rules.withBundle(requireExisting("bundle", name, rules.bundles()), null),
        "Took the bundle " + name + " off all workers.");
  }

  private void change(Caller caller, UnaryOperator<ClusterRules> change, String auditMessage) {
    access.require(caller, Right.ADMIN);
    auditor.record(caller, -1, "SERVER", auditMessage, () -> cluster.change(change));
  }

  private static String checkNewName(String kind, String name, Map<String, ?> others) {
    if (!name.matches("[\\w.-]{1,64}")) {
      throw RefusedException.invalid(
          "A %s's name is up to 64 letters, digits, '_', '.' or '-'.".formatted(kind));
    }
    if (others.size() >= MAX_QUEUES_OR_POOLS && !others.containsKey(name)) {
      throw RefusedException.conflict(
          "There can be up to %d %ss.".formatted(MAX_QUEUES_OR_POOLS, kind));
    }
    return name;
  }

  private static String requireExisting(String kind, String name, Map<String, ?> all) {
    if (!all.containsKey(name)) {
      throw RefusedException.notFound("There is no %s '%s'.".formatted(kind, name));
    }
    return name;
  }
}
