package dev.headway.internal.user;

import dev.headway.core.user.User;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Looks up users in all sources, for work that runs in a user's name. An empty result means that
 * the user certainly no longer exists. If that cannot be determined, as when a directory does not
 * answer, both methods throw a {@link dev.headway.core.RefusedException}.
 */
@ProviderType
public interface KnownUsers {
  /** Looks up a user. This may block on a directory. */
  Optional<User> find(String name);

  /** Looks up a user, using a directory's last answer, however old, if there is one. */
  Optional<User> findCached(String name);
}
