package dev.headway.core.user;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user who may log in.
 *
 * @param name the login name
 * @param groups the names of the groups that the user belongs to
 * @param rights the rights that the user has on every project
 * @param proxies the accounts that the user may add to a project's proxy users
 * @param email the user's mail address, or null if it is unknown
 */
public record User(
    String name,
    Set<String> groups,
    Set<Right> rights,
    Set<String> proxies,
    @Nullable String email) {
  public User {
    groups = Set.copyOf(groups);
    rights = Set.copyOf(rights);
    proxies = Set.copyOf(proxies);
  }

  /**
   * Returns whether the user has the right on every project, directly or through {@link
   * Right#ADMIN}.
   */
  public boolean has(Right right) {
    return right.isIn(rights);
  }

  /**
   * Returns whether the user belongs to the group. As in LDAP, group names are compared ignoring
   * case.
   */
  public boolean isIn(String group) {
    return groups.stream().anyMatch(group::equalsIgnoreCase);
  }
}
