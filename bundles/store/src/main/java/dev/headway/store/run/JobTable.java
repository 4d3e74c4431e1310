package dev.headway.store.run;

import dev.headway.core.run.Status;
import dev.headway.internal.store.JobRecord;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import dev.headway.store.secret.EncryptedColumn;
import java.sql.SQLException;
import java.util.List;

/** The rows of {@code jobs}. */
public final class JobTable {
  private JobTable() {}

  public static void put(SqlSession session, JobRecord job) throws SQLException {
    session.defer(
        """
        INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (run_id, job) DO UPDATE SET
          status = excluded.status, attempt = excluded.attempt, start_time = excluded.start_time,
          end_time = excluded.end_time, update_time = excluded.update_time,
          due_time = excluded.due_time, carries_failure = excluded.carries_failure,
          reason = excluded.reason, outputs = excluded.outputs,
          was_lost = excluded.was_lost, free_attempts = excluded.free_attempts""",
        job.runId(),
        job.job(),
        job.nestedId(),
        job.status().name(),
        job.attempt(),
        job.startTime(),
        job.endTime(),
        job.updateTime(),
        job.dueTime(),
        job.carriesFailure(),
        job.reason(),
        EncryptedColumn.OUTPUTS.encryptNullable(
            session, job.runId(), StoredJson.ofOutputs(job.outputs())),
        job.wasLost(),
        job.freeAttempts());
  }

  static List<JobRecord> updatedAfter(SqlSession session, long runId, long since)
      throws SQLException {
    return session.list(
        """
        SELECT job, nested_id, status, attempt, start_time, end_time, update_time, due_time,
          carries_failure, reason, outputs, was_lost, free_attempts
        FROM jobs WHERE run_id = ? AND update_time > ? ORDER BY job""",
        row ->
            new JobRecord(
                runId,
                row.getInt(1),
                row.getString(2),
                Status.valueOf(row.getString(3)),
                row.getInt(4),
                row.getLong(5),
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                row.getBoolean(9),
                row.getBoolean(12),
                row.getInt(13),
                row.getString(10),
                StoredJson.textMap(
                    EncryptedColumn.OUTPUTS.decryptNullable(session, runId, row.getString(11)))),
        runId,
        since);
  }

  static int currentAttempt(SqlSession session, long runId, int job) throws SQLException {
    return (int)
        session.queryLong("SELECT attempt FROM jobs WHERE run_id = ? AND job = ?", runId, job);
  }
}
