package dev.headway.store;

import dev.headway.core.store.AuditLog;
import java.sql.SQLException;

/** The rows of {@code audit}. */
final class AuditTable {
  private AuditTable() {}

  static int insert(Session session, AuditLog.Entry entry) throws SQLException {
    return session.update(
        "INSERT INTO audit (time, user_name, project_id, type, message) VALUES (?, ?, ?, ?, ?)",
        entry.time(),
        entry.user(),
        entry.projectId(),
        entry.type(),
        entry.message());
  }
}
