package dev.headway.store.secret;

import dev.headway.store.crypto.SecretCipher;
import dev.headway.store.database.SqlSession;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Records which key the store's encrypted values need. Until there is such a value, servers with
 * different keys can share a database.
 */
public final class KeyFingerprint {
  private KeyFingerprint() {}

  /**
   * Records the session's key. Call this in any transaction that stores an encrypted value outside
   * the table {@code secrets}.
   */
  public static void record(SqlSession session) throws SQLException {
    session.defer(
        "INSERT INTO counters VALUES ('key', ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        session.cipher().fingerprint());
  }

  public static boolean isKeyNeeded(SqlSession session) throws SQLException {
    return fingerprint(session).isPresent()
        || session.queryLong("SELECT 1 FROM secrets LIMIT 1") == 1;
  }

  public static boolean matches(SqlSession session, SecretCipher cipher) throws SQLException {
    return fingerprint(session).map(stored -> stored == cipher.fingerprint()).orElse(true)
        && session
            .queryFirst(
                "SELECT sealed, project_id, name FROM secrets ORDER BY set_time DESC LIMIT 1",
                row ->
                    cipher
                        .decrypt(
                            row.getBytes(1),
                            SqlSecretStore.context(row.getLong(2), row.getString(3)))
                        .isPresent())
            .orElse(true);
  }

  private static Optional<Long> fingerprint(SqlSession session) throws SQLException {
    return session.queryFirst(
        "SELECT value FROM counters WHERE name = 'key'", row -> row.getLong(1));
  }
}
