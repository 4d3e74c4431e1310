package dev.headway.store.history;

import dev.headway.internal.history.RunHistory;
import dev.headway.internal.history.WorkTime;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import dev.headway.store.secret.EncryptedColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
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
    forEachPeriodOfWork(session, runId, job -> sum);
    return sum.result();
  }

  /**
   * Adds each period in which an attempt worked to the sum for its job. An attempt that has planned
   * tasks does not work until they have ended, because they may be paused or queued.
   */
  private static void forEachPeriodOfWork(
      SqlSession session, long runId, IntFunction<WorkTime.Sum> sumOfJob) throws SQLException {
    session.forEach(
        """
        SELECT start_time, %s, deferred, job FROM attempts a WHERE run_id = ?
        UNION ALL
        SELECT p.end_time, coalesce((SELECT min(n.start_time) FROM plans n WHERE n.run_id = p.run_id AND n.job = p.job
          AND n.owner_task = p.owner_task AND n.owner_attempt = p.owner_attempt AND n.first_task > p.first_task), a.end_time),
          a.deferred, a.job
        FROM plans p JOIN attempts a
          ON a.run_id = p.run_id AND a.job = p.job AND a.task = p.owner_task AND a.attempt = p.owner_attempt
        WHERE p.run_id = ? AND p.end_time >= 0
        ORDER BY 1"""
            .formatted(SLOT_END),
        row -> {
          if (!isWait(session, runId, row.getString(3))) {
            sumOfJob.apply(row.getInt(4)).add(row.getLong(1), row.getLong(2));
          }
        },
        runId,
        runId);
  }

  /**
   * A job that was marked as succeeded has no successful attempt, and so is left out. So is a
   * retried job with tasks, whose last attempt may have run only those that failed.
   */
  static List<RunHistory.JobDuration> jobDurations(SqlSession session, long runId)
      throws SQLException {
    Map<Integer, WorkTime.Sum> planned = new HashMap<>();
    session.forEach(
        "SELECT job FROM plans WHERE run_id = ?",
        row -> planned.put(row.getInt(1), new WorkTime.Sum()),
        runId);
    if (!planned.isEmpty()) {
      WorkTime.Sum ofOthers = new WorkTime.Sum();
      forEachPeriodOfWork(session, runId, job -> planned.getOrDefault(job, ofOthers));
    }
    List<RunHistory.JobDuration> durations = new ArrayList<>();
    session.forEach(
        """
        SELECT nested_id, coalesce(a.end_time - a.start_time, -1), deferred, j.job, j.attempt FROM jobs j
        LEFT JOIN attempts a ON a.run_id = j.run_id AND a.job = j.job AND a.task = 0 AND a.attempt = j.attempt
        WHERE j.run_id = ? AND (j.status = 'SKIPPED' OR a.status = 'SUCCEEDED')""",
        row -> {
          WorkTime.Sum ofTasks = planned.get(row.getInt(4));
          if (ofTasks == null || row.getInt(5) == 0) {
            durations.add(
                new RunHistory.JobDuration(
                    row.getString(1),
                    ofTasks == null ? row.getLong(2) : ofTasks.result().millis(),
                    isWait(session, runId, row.getString(3))));
          }
        },
        runId);
    return durations;
  }

  static RunHistory.Coverage coverage(SqlSession session, long runId) throws SQLException {
    return new RunHistory.Coverage(
        session.queryLong(
            """
            SELECT count(*) FROM jobs j
            LEFT JOIN attempts a ON a.run_id = j.run_id AND a.job = j.job AND a.task = 0 AND a.attempt = j.attempt
            WHERE j.run_id = ? AND (j.status IN ('SKIPPED', 'CANCELLED') OR a.status <> 'SUCCEEDED')""",
            runId),
        session.queryLong(
                "SELECT count(*) FROM runs WHERE id = ? AND source IN ('SCHEDULE', 'EVENT', 'CATCH_UP') AND parent = -1",
                runId)
            > 0);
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
