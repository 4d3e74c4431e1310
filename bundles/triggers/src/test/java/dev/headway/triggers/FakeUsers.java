package dev.headway.triggers;

import dev.headway.core.RefusedException;
import dev.headway.core.user.User;
import dev.headway.internal.user.KnownUsers;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The users of a test. Initially these are ann, who creates the projects, and bob. */
final class FakeUsers implements KnownUsers {
  final Map<String, User> byName = new HashMap<>();
  boolean isDown;

  FakeUsers() {
    put("ann");
    put("bob");
  }

  void put(String name, String... groups) {
    byName.put(name, new User(name, Set.of(groups), Set.of(), Set.of(), null));
  }

  @Override
  public Optional<User> find(String name) {
    if (isDown) {
      throw RefusedException.unavailable("It does not answer.", null);
    }
    return Optional.ofNullable(byName.get(name));
  }

  @Override
  public Optional<User> findCached(String name) {
    return find(name);
  }
}
