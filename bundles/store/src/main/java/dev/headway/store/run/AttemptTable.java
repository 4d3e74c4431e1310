package dev.headway.store.run;

import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.TaskFacts;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.internal.worker.LogPosition;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import dev.headway.store.secret.EncryptedColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rows of {@code attempts}, and of the {@code tasks} that they belong to. */
final class AttemptTable {
  private static final String COLUMNS =
      "SELECT a.job, task, a.attempt, worker, worker_boot, a.status, a.start_time, a.end_time, exit_code, log_source, log_length, details, facts, version, deferred FROM ";
  private static final String ORDER = " ORDER BY a.job, task, a.attempt";

  /** Reading this many rows that are not wanted costs about as much as another query. */
  private static final int MAX_GAP_IN_RANGE = 50;

  private AttemptTable() {}

  /**
   * Inserts or updates an attempt. An update leaves the log's end position unchanged, because only
   * {@code LogTable} advances it.
   */
  static void put(SqlSession session, AttemptRecord attempt) throws SQLException {
    TaskId task = attempt.id().task();
    session.defer(
        "INSERT INTO tasks VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        task.run().id(),
        task.job(),
        task.task());
    session.defer(
        """
        INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (run_id, job, task, attempt) DO UPDATE SET
          status = excluded.status, end_time = excluded.end_time, exit_code = excluded.exit_code,
            details = excluded.details, facts = excluded.facts, deferred = excluded.deferred""",
        task.run().id(),
        task.job(),
        task.task(),
        attempt.id().number(),
        attempt.worker(),
        attempt.workerBoot(),
        attempt.status().name(),
        attempt.startTime(),
        attempt.endTime(),
        attempt.exitCode(),
        attempt.log().source(),
        attempt.log().length(),
        StoredJson.ofDetails(attempt.details()),
        attempt.facts().equals(TaskFacts.NONE)
            ? null
            : EncryptedColumn.FACTS.encrypt(
                session, task.run().id(), StoredJson.write(attempt.facts())),
        attempt.version(),
        attempt.deferred() == null
            ? null
            : EncryptedColumn.DEFERRED.encrypt(
                session, task.run().id(), StoredJson.write(attempt.deferred())));
  }

  /**
   * Returns the jobs' own attempts. It reads ranges of jobs, because PostgreSQL's plan for a join
   * takes quadratic time on a run that its statistics do not know yet.
   *
   * @param jobs in ascending order
   */
  static List<AttemptRecord> ofJobs(SqlSession session, RunKey run, int[] jobs)
      throws SQLException {
    List<AttemptRecord> attempts = new ArrayList<>();
    int first = 0;
    for (int last = 0; last < jobs.length; last++) {
      if (last + 1 == jobs.length || jobs[last + 1] - jobs[last] > MAX_GAP_IN_RANGE) {
        session.forEach(
            COLUMNS + "attempts a WHERE run_id = ? AND job BETWEEN ? AND ? AND task = 0" + ORDER,
            row -> {
              if (Arrays.binarySearch(jobs, row.getInt(1)) >= 0) {
                attempts.add(read(session, run, row));
              }
            },
            run.id(),
            jobs[first],
            jobs[last]);
        first = last + 1;
      }
    }
    return attempts;
  }

  static List<AttemptRecord> of(SqlSession session, PlanRecord plan) throws SQLException {
    TaskId owner = plan.owner().task();
    return session.list(
        COLUMNS + "attempts a WHERE run_id = ? AND job = ? AND task >= ? AND task < ?" + ORDER,
        row -> read(session, owner.run(), row),
        owner.run().id(),
        owner.job(),
        plan.firstTask(),
        plan.nextTask());
  }

  private static AttemptRecord read(SqlSession session, RunKey run, ResultSet row)
      throws SQLException {
    String facts = EncryptedColumn.FACTS.decryptNullable(session, run.id(), row.getString(13));
    String deferred =
        EncryptedColumn.DEFERRED.decryptNullable(session, run.id(), row.getString(15));
    return new AttemptRecord(
        new AttemptId(new TaskId(run, row.getInt(1), row.getInt(2)), row.getInt(3)),
        row.getInt(14),
        row.getString(4),
        row.getString(5),
        Status.valueOf(row.getString(6)),
        row.getLong(7),
        row.getLong(8),
        (Integer) row.getObject(9),
        new LogPosition(row.getLong(10), row.getLong(11)),
        StoredJson.details(row.getString(12)),
        facts == null ? TaskFacts.NONE : StoredJson.read(facts, TaskFacts.class),
        deferred == null ? null : StoredJson.read(deferred, DeferredWork.class));
  }
}
