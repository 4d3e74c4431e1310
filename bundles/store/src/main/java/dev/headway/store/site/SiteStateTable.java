package dev.headway.store.site;

import dev.headway.internal.cluster.RestoreHold;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import java.sql.SQLException;
import java.util.Optional;

/** The rows of {@code site_state}. */
public final class SiteStateTable {
  public static final String CLOCK = "clock";
  public static final String RESTORE = "restore";

  private SiteStateTable() {}

  public static <T> Optional<T> find(SqlSession session, String name, Class<T> type)
      throws SQLException {
    return session.queryFirst(
        "SELECT state FROM site_state WHERE name = ?",
        row -> StoredJson.read(row.getString(1), type),
        name);
  }

  public static int put(SqlSession session, String name, Record state) throws SQLException {
    return session.update(
        "INSERT INTO site_state VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET state = excluded.state",
        name,
        StoredJson.write(state));
  }

  public static Optional<RestoreHold> hold(SqlSession session) throws SQLException {
    return find(session, RESTORE, RestoreHold.class);
  }
}
