package dev.headway.internal.store;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Stores login sessions, keyed by the hash of the session id. */
@ProviderType
public interface LoginStore {
  /**
   * A login session. With a browser's login, each change must be shown to come from Headway's own
   * pages.
   */
  record Login(String user, boolean isBrowserLogin, long expiryTime) {}

  /** Adds a login, and deletes the logins that have expired by {@code now}. */
  void add(String hash, Login login, long now);

  Optional<Login> find(String hash);

  void extend(String hash, long expiryTime);

  void delete(String hash);
}
