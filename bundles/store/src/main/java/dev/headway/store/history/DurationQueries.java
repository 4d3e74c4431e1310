package dev.headway.store.history;

import dev.headway.internal.history.RunHistory;
import dev.headway.internal.history.WorkTime;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import dev.headway.store.secret.EncryptedColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How long runs, jobs and waits for a slot took. */
final class DurationQueries {
  /** The runs that were unfinished at some moment since the time in the only parameter. */
  private static final String ACTIVE_RUNS =
      "(SELECT id, project_id FROM runs WHERE end_time >= 0 AND end_time >= ? UNION ALL SELECT id, project_id FROM runs WHERE end_time = -1) r";

  /** When an attempt gave up its slot. One that plans tasks does so when its first plan starts. */
  private static final String SLOT_END =
      """
      coalesce((SELECT min(p.start_time) FROM plans p WHERE p.run_id = a.run_id AND p.job = a.job
        AND p.owner_task = a.task AND p.owner_attempt = a.attempt), a.end_time)""";

  private DurationQueries() {}

  static WorkTime workTime(SqlSession session, long runId) throws SQLException {
    WorkTime.Sum sum = new WorkTime.Sum();
    session.forEach(
        "SELECT start_time, end_time, deferred FROM attempts WHERE run_id = ? AND task = 0 ORDER BY start_time",
        row -> {
          if (!isWait(session, runId, row.getString(3))) {
            sum.add(row.getLong(1), row.getLong(2));
          }
        },
        runId);
    return sum.result();
  }

  /** A job that was marked as succeeded has no successful attempt, and so is left out. */
  static List<RunHistory.JobDuration> jobDurations(SqlSession session, long runId)
      throws SQLException {
    return session.list(
        """
        SELECT nested_id, coalesce(a.end_time - a.start_time, -1), deferred FROM jobs j
        LEFT JOIN attempts a ON a.run_id = j.run_id AND a.job = j.job AND a.task = 0 AND a.attempt = j.attempt
        WHERE j.run_id = ? AND (j.status = 'SKIPPED' OR a.status = 'SUCCEEDED')""",
        row ->
            new RunHistory.JobDuration(
                row.getString(1), row.getLong(2), isWait(session, runId, row.getString(3))),
        runId);
  }

  /** A job that has called another flow is deferred too, but that flow works for it. */
  private static boolean isWait(SqlSession session, long runId, @Nullable String deferred) {
    return deferred != null
        && StoredJson.read(
                    EncryptedColumn.DEFERRED.decrypt(session, runId, deferred), DeferredWork.class)
                .call()
            == null;
  }

  static long slotMillis(SqlSession session, long runId) throws SQLException {
    return session.queryLong(
        "SELECT sum(%s - start_time) FROM attempts a WHERE run_id = ? AND deferred IS NULL AND end_time >= 0"
            .formatted(SLOT_END),
        runId);
  }

  static void forEachSlotUse(SqlSession session, long since, RunHistory.PeriodVisitor visitor)
      throws SQLException {
    session.forEach(
        """
        SELECT a.start_time, %s FROM %s CROSS JOIN attempts a
        WHERE a.run_id = r.id AND deferred IS NULL AND (a.end_time = -1 OR a.end_time >= ?)"""
            .formatted(SLOT_END, ACTIVE_RUNS),
        row -> visitor.visit(row.getLong(1), row.getLong(2)),
        since,
        since);
  }

  static void forEachQueueWait(
      SqlSession session,
      @Nullable Set<Long> projectIds,
      long since,
      RunHistory.PeriodVisitor visitor)
      throws SQLException {
    session.forEach(
        """
        SELECT due_time, j.start_time, project_id FROM %s CROSS JOIN jobs j
        WHERE j.run_id = r.id AND job > 0 AND due_time > 0
          AND (j.status = 'QUEUED' OR (j.start_time >= ? AND j.status <> 'CANCELLED'))"""
            .formatted(ACTIVE_RUNS),
        row -> {
          if (projectIds == null || projectIds.contains(row.getLong(3))) {
            visitor.visit(row.getLong(1), row.getLong(2));
          }
        },
        since,
        since);
  }
}
