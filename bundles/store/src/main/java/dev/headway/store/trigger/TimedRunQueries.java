package dev.headway.store.trigger;

import dev.headway.core.run.Status;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.TriggerStore.TimedRun;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import dev.headway.store.run.RunTable;
import dev.headway.store.secret.EncryptedColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;

/** The rows of {@code runs}, by the intervals that they cover. */
final class TimedRunQueries {
  private static final String SELECT =
      """
      SELECT id, status, version, root, options,
        CASE WHEN status = 'SUCCEEDED' AND EXISTS (
          SELECT 1 FROM jobs j WHERE j.run_id = runs.id AND j.status IN ('FAILED', 'KILLED'))
        THEN 1 ELSE 0 END,
        CASE WHEN source = 'MANUAL' AND submit_time - logical_time BETWEEN 0 AND 60000 THEN 1 ELSE 0 END, %s
      FROM runs WHERE is_premature = 0"""
          .formatted(RunTable.OCCASION);

  private TimedRunQueries() {}

  /** Returns the flow's runs whose intervals match the bounds, sorted by id. */
  static List<TimedRun> within(
      SqlSession session,
      long projectId,
      String flow,
      long endsAfter,
      long endsBy,
      long startsBefore)
      throws SQLException {
    List<TimedRun> runs =
        session.list(
            SELECT
                + " AND project_id = ? AND flow = ? AND interval_end > ? AND interval_end <= ? AND interval_start < ?",
            row -> timedRun(session, projectId, row),
            projectId,
            flow,
            endsAfter,
            endsBy,
            startsBefore);
    // Sort here: with ORDER BY, the database may scan the index of all the flow's runs instead of
    // the index by interval.
    return runs.stream().sorted(Comparator.comparingLong(TimedRun::id)).toList();
  }

  static List<TimedRun> from(
      SqlSession session, long projectId, String flow, long firstId, int limit)
      throws SQLException {
    return session.list(
        SELECT + " AND project_id = ? AND flow = ? AND id >= ? ORDER BY id LIMIT ?",
        row -> timedRun(session, projectId, row),
        projectId,
        flow,
        firstId,
        limit);
  }

  /**
   * Returns whether the interval of any run of the flow ends by that time. Manually started runs do
   * not count.
   */
  static boolean anyEndsBy(SqlSession session, long projectId, String flow, long time)
      throws SQLException {
    return session.queryLong(
            "SELECT 1 FROM runs WHERE project_id = ? AND flow = ? AND interval_end <= ? AND source <> 'MANUAL' LIMIT 1",
            projectId,
            flow,
            time)
        == 1;
  }

  static int markPremature(SqlSession session, long submittedAfter, long endsAfter)
      throws SQLException {
    return session.update(
        """
        UPDATE runs SET is_premature = 1 WHERE interval_end > ?
          AND (submit_time > ? OR id IN (SELECT run_id FROM ticks WHERE change_time > ?))""",
        endsAfter,
        submittedAfter,
        submittedAfter);
  }

  private static TimedRun timedRun(SqlSession session, long projectId, ResultSet row)
      throws SQLException {
    RunOptions options =
        StoredJson.options(EncryptedColumn.OPTIONS.decrypt(session, projectId, row.getString(5)));
    return new TimedRun(
        row.getLong(1),
        Status.valueOf(row.getString(2)),
        RunTable.occasion(row, 8),
        row.getInt(3),
        row.getLong(4),
        options.disabled(),
        options.values(),
        row.getInt(7) == 1,
        row.getInt(6) == 1);
  }
}
