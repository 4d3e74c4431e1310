package dev.headway.internal.connection;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.ConnectionSettings;
import java.util.List;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The server's connections. A change applies to the attempts that start after its call returns. The
 * caller must check the user's rights.
 */
@ProviderType
public interface ConnectionCatalog {
  /** Returns all connections, sorted by name. */
  List<StoredConnection> list();

  /** Adds a connection, or replaces the one of its name. */
  void put(ConnectionSettings settings, Set<Long> projectIds, String user);

  void delete(String name);

  static RefusedException noSuchConnection(String name) {
    return RefusedException.notFound("There is no connection named '%s'.".formatted(name));
  }
}
