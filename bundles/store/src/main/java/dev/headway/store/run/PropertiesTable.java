package dev.headway.store.run;

import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.worker.AttemptId;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import java.sql.SQLException;
import java.util.Optional;

/** The rows of {@code attempt_properties}. */
final class PropertiesTable {
  private PropertiesTable() {}

  /**
   * Stores an attempt's properties, and ignores duplicates. A worker repeats them until they are
   * acknowledged, even to a restarted JobTracker.
   */
  static void put(SqlSession session, AttemptId attempt, AttemptProperties properties)
      throws SQLException {
    session.defer(
        "INSERT INTO attempt_properties VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        attempt.run().id(),
        attempt.task().job(),
        attempt.number(),
        StoredJson.compressSmall(properties));
  }

  static Optional<AttemptProperties> find(SqlSession session, long runId, int job, int attempt)
      throws SQLException {
    return session.queryFirst(
        "SELECT properties FROM attempt_properties WHERE run_id = ? AND job = ? AND attempt = ?",
        row -> StoredJson.decompress(row.getBytes(1), AttemptProperties.class),
        runId,
        job,
        attempt);
  }
}
