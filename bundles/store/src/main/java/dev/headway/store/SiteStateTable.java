package dev.headway.store;

import dev.headway.core.store.RestoreHold;
import java.sql.SQLException;
import java.util.Optional;

/** The rows of {@code site_state}. */
final class SiteStateTable {
  static final String CLOCK = "clock";
  static final String RESTORE = "restore";

  private SiteStateTable() {}

  static <T> Optional<T> find(Session session, String name, Class<T> type) throws SQLException {
    return session.first(
        "SELECT state FROM site_state WHERE name = ?",
        row -> StoredJson.read(row.getString(1), type),
        name);
  }

  static int put(Session session, String name, Record state) throws SQLException {
    return session.update(
        "INSERT INTO site_state VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET state = excluded.state",
        name,
        StoredJson.write(state));
  }

  static Optional<RestoreHold> hold(Session session) throws SQLException {
    return find(session, RESTORE, RestoreHold.class);
  }
}
