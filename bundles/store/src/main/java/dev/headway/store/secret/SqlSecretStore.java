package dev.headway.store.secret;

import dev.headway.internal.project.Secret;
import dev.headway.internal.store.SecretStore;
import dev.headway.store.crypto.SecretCipher;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps projects' secrets in the database, encrypted. */
@Component(
    immediate = true,
    service = {SecretStore.class, SqlSecretStore.class})
public final class SqlSecretStore implements SecretStore {
  private static final Logger LOG = LoggerFactory.getLogger(SqlSecretStore.class);

  private final Database database;
  private final SecretCipher cipher;

  @Activate
  public SqlSecretStore(@Reference Database database) {
    this.database = database;
    this.cipher = database.cipher();
  }

  @Override
  public List<Secret> list(long projectId) {
    return database.read(
        session ->
            session.list(
                "SELECT name, set_by, set_time FROM secrets WHERE project_id = ? ORDER BY name",
                row -> new Secret(row.getString(1), row.getString(2), row.getLong(3)),
                projectId));
  }

  @Override
  public Map<String, String> values(long projectId) {
    Map<String, String> values = new TreeMap<>();
    database
        .read(
            session ->
                session.list(
                    "SELECT name, sealed FROM secrets WHERE project_id = ?",
                    row -> Map.entry(row.getString(1), row.getBytes(2)),
                    projectId))
        .forEach(
            secret ->
                cipher
                    .decrypt(secret.getValue(), context(projectId, secret.getKey()))
                    .ifPresentOrElse(
                        value -> values.put(secret.getKey(), value),
                        () ->
                            LOG.warn(
                                "The secret {} of project {} was encrypted with another key. Restore conf/secret.key, or set the secret again.",
                                secret.getKey(),
                                projectId)));
    return values;
  }

  @Override
  public void put(long projectId, Secret secret, String value) {
    byte[] encrypted = cipher.encrypt(value, context(projectId, secret.name()));
    database.writeAudited(
        session ->
            session.update(
                """
        INSERT INTO secrets VALUES (?, ?, ?, ?, ?) ON CONFLICT (project_id, name) DO UPDATE
        SET set_by = excluded.set_by, set_time = excluded.set_time, sealed = excluded.sealed""",
                projectId,
                secret.name(),
                secret.setBy(),
                secret.setTime(),
                encrypted));
  }

  @Override
  public boolean delete(long projectId, String name) {
    return database.updateAudited(
        session ->
            session.update(
                "DELETE FROM secrets WHERE project_id = ? AND name = ?", projectId, name));
  }

  /**
   * Returns whether the stored secrets, if there are any, were encrypted with this server's key.
   */
  public boolean hasRightKey(SqlSession session) throws SQLException {
    return KeyFingerprint.matches(session, cipher);
  }

  static String context(long projectId, String name) {
    return "secrets/" + projectId + "/" + name;
  }
}
