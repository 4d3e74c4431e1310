package dev.headway.internal.store;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Who is logged in, by the hashes of their logins' ids. */
@ProviderType
public interface LoginStore {
  /** A login; a browser's must show that each change comes from Headway's own pages. */
  record Login(String user, boolean isOfBrowser, long lapseTime) {}

  /** Also drops those that have lapsed by now. */
  void add(String hash, Login login, long now);

  Optional<Login> find(String hash);

  void extend(String hash, long lapseTime);

  void delete(String hash);
}
