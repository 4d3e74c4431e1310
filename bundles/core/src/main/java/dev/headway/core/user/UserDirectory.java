package dev.headway.core.user;

import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An OSGi service that looks up and authenticates users, for example in a company directory. It is
 * consulted only for names that are neither in the store nor in the users file, so it cannot
 * override those users.
 *
 * <p>An implementation that cannot answer, for example because its server is down, must throw an
 * unchecked exception.
 */
@ConsumerType
public interface UserDirectory {
  /**
   * Returns the user with this name, or empty if there is none. It is called at most once a minute
   * for each active user.
   */
  Optional<User> find(String name);

  /**
   * Returns whether the password is correct. It is called only for a user that {@link #find}
   * returned, and never with an empty password.
   */
  boolean accepts(String name, String password);
}
