package dev.headway.core.user;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Somebody who may log in.
 *
 * @param rights those that hold for every project
 * @param proxies the accounts that the user may add to a project's proxy users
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

  /** Whether the right holds for every project. */
  public boolean has(Right right) {
    return right.isIn(rights);
  }

  /** The case of a group's name does not count, as in LDAP. */
  public boolean isIn(String group) {
    return groups.stream().anyMatch(group::equalsIgnoreCase);
  }
}
