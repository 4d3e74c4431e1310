package dev.headway.store.secret;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.connection.StoredConnection;
import dev.headway.internal.store.ConnectionStore;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Keeps connections in the database. All their settings are encrypted, because a URL can hold a
 * password too.
 */
@Component(immediate = true)
public final class SqlConnectionStore implements ConnectionStore {
  private final Database database;

  @Activate
  public SqlConnectionStore(@Reference Database database) {
    this.database = database;
  }

  @Override
  public List<StoredConnection> list() {
    return database
        .read(
            session -> {
              Map<String, Set<Long>> projects = new HashMap<>();
              session.forEach(
                  "SELECT name, project_id FROM connection_projects",
                  row ->
                      projects
                          .computeIfAbsent(row.getString(1), name -> new HashSet<>())
                          .add(row.getLong(2)));
              return session.list(
                  "SELECT name, sealed, set_by, set_time FROM connections",
                  row ->
                      new StoredConnection(
                          row.getString(1),
                          decrypt(row),
                          projects.getOrDefault(row.getString(1), Set.of()),
                          row.getString(3),
                          row.getLong(4)));
            })
        .stream()
        .sorted(Comparator.comparing(StoredConnection::name))
        .toList();
  }

  @Override
  public Map<String, ConnectionSettings> usableBy(long projectId) {
    return database
        .read(
            session ->
                session.list(
                    "SELECT name, sealed FROM connections JOIN connection_projects USING (name) WHERE project_id = ?",
                    this::decrypt,
                    projectId))
        .stream()
        .flatMap(Optional::stream)
        .collect(Collectors.toMap(ConnectionSettings::name, settings -> settings));
  }

  private Optional<ConnectionSettings> decrypt(ResultSet row) throws SQLException {
    return database
        .cipher()
        .decrypt(row.getBytes(2), context(row.getString(1)))
        .map(json -> StoredJson.read(json, ConnectionSettings.class));
  }

  @Override
  public void put(ConnectionSettings settings, Set<Long> projectIds, String user, long time) {
    byte[] encrypted =
        database.cipher().encrypt(StoredJson.write(settings), context(settings.name()));
    database.writeAudited(
        session -> {
          delete(session, settings.name());
          session.update(
              "INSERT INTO connections VALUES (?, ?, ?, ?)",
              settings.name(),
              user,
              time,
              encrypted);
          for (long projectId : projectIds) {
            session.update(
                "INSERT INTO connection_projects VALUES (?, ?)", projectId, settings.name());
          }
          KeyFingerprint.record(session);
          return settings;
        });
  }

  @Override
  public boolean delete(String name) {
    return database.updateAudited(session -> delete(session, name));
  }

  private static int delete(SqlSession session, String name) throws SQLException {
    session.update("DELETE FROM connection_projects WHERE name = ?", name);
    return session.update("DELETE FROM connections WHERE name = ?", name);
  }

  private static String context(String name) {
    return "connections/" + name;
  }
}
