package dev.headway.store;

import dev.headway.core.run.AttemptProperties;
import dev.headway.core.worker.AttemptId;
import java.sql.SQLException;
import java.util.Optional;

/** The rows of {@code attempt_properties}. */
final class PropertiesTable {
  private PropertiesTable() {}

  /** A worker repeats them until it hears that they are stored, also to a restarted JobTracker. */
  static void put(Session session, AttemptId attempt, AttemptProperties properties)
      throws SQLException {
    session.defer(
        "INSERT INTO attempt_properties VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        attempt.run().id(),
        attempt.task().job(),
        attempt.number(),
        StoredJson.compressSmall(properties));
  }

  static Optional<AttemptProperties> find(Session session, long runId, int job, int attempt)
      throws SQLException {
    return session.first(
        "SELECT properties FROM attempt_properties WHERE run_id = ? AND job = ? AND attempt = ?",
        row -> StoredJson.decompress(row.getBytes(1), AttemptProperties.class),
        runId,
        job,
        attempt);
  }
}
