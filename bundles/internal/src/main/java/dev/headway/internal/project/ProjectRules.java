package dev.headway.internal.project;

import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A project's grants, proxy users, locks and trust. They are kept across uploads.
 *
 * @param users the rights granted to each user
 * @param groups the rights granted to each group
 * @param proxyUsers the accounts that its jobs may name in {@code user.to.proxy}
 * @param locks the flows that may not start, each with a message that may be empty
 * @param isTrusted whether an admin of the server has exempted its jobs from confinement
 */
public record ProjectRules(
    Map<String, Set<Right>> users,
    Map<String, Set<Right>> groups,
    Set<String> proxyUsers,
    Map<String, String> locks,
    boolean isTrusted) {

  /** Who a grant is for. */
  public enum Grantee {
    USER,
    GROUP
  }

  /** Returns the rules of a new project. */
  public static ProjectRules ownedBy(String user) {
    return new ProjectRules(
        Map.of(user, Set.of(Right.ADMIN)), Map.of(), Set.of(user), Map.of(), false);
  }

  /**
   * Whether the user has the right through a server-wide right, the user's own grant or a group's
   * grant.
   */
  public boolean allow(User user, Right right) {
    return user.has(right)
        || right.isIn(users.getOrDefault(user.name(), Set.of()))
        || groups.entrySet().stream()
            .anyMatch(grant -> right.isIn(grant.getValue()) && user.isIn(grant.getKey()));
  }

  public Map<String, Set<Right>> grants(Grantee kind) {
    return kind == Grantee.USER ? users : groups;
  }

  /** Sets a grant. An empty set of rights removes it. */
  public ProjectRules withGrant(Grantee kind, String name, Set<Right> rights) {
    Map<String, Set<Right>> changed =
        with(grants(kind), name, rights.isEmpty() ? null : EnumSet.copyOf(rights));
    return kind == Grantee.USER
        ? new ProjectRules(changed, groups, proxyUsers, locks, isTrusted)
        : new ProjectRules(users, changed, proxyUsers, locks, isTrusted);
  }

  public ProjectRules withProxyUser(String account, boolean isAllowed) {
    Set<String> changed = new TreeSet<>(proxyUsers);
    if (isAllowed) {
      changed.add(account);
    } else {
      changed.remove(account);
    }
    return new ProjectRules(users, groups, changed, locks, isTrusted);
  }

  /** Locks a flow, or unlocks it if the message is null. */
  public ProjectRules withLock(String flow, @Nullable String message) {
    return new ProjectRules(users, groups, proxyUsers, with(locks, flow, message), isTrusted);
  }

  public ProjectRules withTrust(boolean trusted) {
    return new ProjectRules(users, groups, proxyUsers, locks, trusted);
  }

  private static <V> Map<String, V> with(Map<String, V> map, String key, @Nullable V value) {
    Map<String, V> changed = new TreeMap<>(map);
    if (value == null) {
      changed.remove(key);
    } else {
      changed.put(key, value);
    }
    return changed;
  }
}
