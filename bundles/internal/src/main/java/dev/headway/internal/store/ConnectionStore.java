package dev.headway.internal.store;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.connection.StoredConnection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** Connections, encrypted at rest. */
@ProviderType
public interface ConnectionStore {
  /** Returns all connections, sorted by name. */
  List<StoredConnection> list();

  /**
   * Returns the connections that a project may use, by name. One that cannot be decrypted is
   * omitted.
   */
  Map<String, ConnectionSettings> usableBy(long projectId);

  /** Adds a connection, or replaces the one of its name. */
  void put(ConnectionSettings settings, Set<Long> projectIds, String user, long time);

  /** Deletes a connection. Returns false if it did not exist. */
  boolean delete(String name);
}
