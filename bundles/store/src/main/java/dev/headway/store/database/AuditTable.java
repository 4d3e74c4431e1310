package dev.headway.store.database;

import dev.headway.internal.store.AuditLog;
import java.sql.SQLException;

/** The rows of {@code audit}. */
public final class AuditTable {
  private AuditTable() {}

  public static int insert(SqlSession session, AuditLog.Entry entry) throws SQLException {
    return session.update(
        "INSERT INTO audit (time, user_name, project_id, type, message) VALUES (?, ?, ?, ?, ?)",
        entry.time(),
        entry.user(),
        entry.projectId(),
        entry.type(),
        entry.message());
  }
}
