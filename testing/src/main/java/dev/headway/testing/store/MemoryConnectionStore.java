package dev.headway.testing.store;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.connection.StoredConnection;
import dev.headway.internal.store.ConnectionStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** Keeps connections in memory. */
public final class MemoryConnectionStore implements ConnectionStore {
  private final Map<String, StoredConnection> connections = new ConcurrentSkipListMap<>();

  @Override
  public List<StoredConnection> list() {
    return List.copyOf(connections.values());
  }

  @Override
  public Map<String, ConnectionSettings> usableBy(long projectId) {
    return list().stream()
        .filter(connection -> connection.projectIds().contains(projectId))
        .collect(
            Collectors.toMap(
                StoredConnection::name, connection -> connection.settings().orElseThrow()));
  }

  @Override
  public void put(ConnectionSettings settings, Set<Long> projectIds, String user, long time) {
    connections.put(
        settings.name(),
        new StoredConnection(settings.name(), Optional.of(settings), projectIds, user, time));
  }

  @Override
  public boolean delete(String name) {
    return connections.remove(name) != null;
  }
}
