package dev.headway.internal.user;

import dev.headway.core.user.User;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The users of all sources, for work that goes on in a user's name. Empty means that the user is
 * certainly gone. While that cannot be told, as when a directory does not answer, both methods
 * throw a {@link dev.headway.core.RefusedException}.
 */
@ProviderType
public interface KnownUsers {
  /** It may wait for a directory. */
  Optional<User> find(String name);

  /** Takes a directory's last answer, however old, if it has given one. */
  Optional<User> findQuickly(String name);
}
