package dev.headway.store.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.log.LogKey;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import dev.headway.store.database.SqlSession;
import java.io.ByteArrayOutputStream;
import java.sql.SQLException;
import java.util.Optional;

/** The rows of {@code log_chunks}. Each log is a sequence of contiguous chunks. */
public final class LogTable {
  public static final String OF_LOG = "run_id = ? AND job = ? AND task = ? AND attempt = ?";

  private static final String INSERT = "INSERT INTO log_chunks VALUES (?, ?, ?, ?, ?, ?)";
  private static final String UPSERT =
      INSERT
          + " ON CONFLICT (run_id, job, task, attempt, first_byte) DO UPDATE SET bytes = excluded.bytes";

  private LogTable() {}

  public static void insert(SqlSession session, LogKey log, long offset, String text)
      throws SQLException {
    write(session, INSERT, log, offset, text);
  }

  private static void write(SqlSession session, String sql, LogKey log, long offset, String text)
      throws SQLException {
    session.defer(
        sql, log.runId(), log.job(), log.task(), log.attempt(), offset, text.getBytes(UTF_8));
  }

  /** Where the log ends, if the attempt is running on that worker. */
  static Optional<LogPosition> endOfRunning(SqlSession session, AttemptId attempt, String worker)
      throws SQLException {
    LogKey log = LogKey.of(attempt);
    // Compare the submit time too: after a restore, a worker may still have an attempt of an
    // earlier run with the same id.
    return session.queryFirst(
        "SELECT log_source, log_length FROM attempts WHERE "
            + OF_LOG
            + " AND worker = ? AND status = 'RUNNING' AND EXISTS (SELECT 1 FROM runs WHERE id = run_id AND submit_time = ?)",
        row -> new LogPosition(row.getLong(1), row.getLong(2)),
        log.runId(),
        log.job(),
        log.task(),
        log.attempt(),
        worker,
        attempt.run().submitTime());
  }

  /**
   * The chunk must start where the log ends, or where its last chunk starts. In the second case it
   * replaces that chunk, which a worker sent just before it restarted and read the output again.
   */
  public static void append(SqlSession session, LogKey log, LogChunk chunk) throws SQLException {
    if (!chunk.text().isEmpty()) {
      write(session, UPSERT, log, chunk.from().length(), chunk.text());
    }
    session.defer(
        "UPDATE attempts SET log_source = ?, log_length = ? WHERE " + OF_LOG,
        chunk.to().source(),
        chunk.to().length(),
        log.runId(),
        log.job(),
        log.task(),
        log.attempt());
  }

  /**
   * Appends a line at the stored end of an attempt's log, which may be ahead of the position that
   * the JobTracker knows.
   */
  public static void appendLastLine(SqlSession session, LogKey log, String line)
      throws SQLException {
    byte[] bytes = line.getBytes(UTF_8);
    session.defer(
        "INSERT INTO log_chunks SELECT run_id, job, task, attempt, log_length, ? FROM attempts WHERE "
            + OF_LOG,
        bytes,
        log.runId(),
        log.job(),
        log.task(),
        log.attempt());
    session.defer(
        "UPDATE attempts SET log_length = log_length + ? WHERE " + OF_LOG,
        bytes.length,
        log.runId(),
        log.job(),
        log.task(),
        log.attempt());
  }

  public static byte[] read(SqlSession session, LogKey log, long offset, int length)
      throws SQLException {
    long first =
        session.queryLong(
            "SELECT max(first_byte) FROM log_chunks WHERE " + OF_LOG + " AND first_byte <= ?",
            log.runId(),
            log.job(),
            log.task(),
            log.attempt(),
            offset);
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    session.forEach(
        "SELECT first_byte, bytes FROM log_chunks WHERE "
            + OF_LOG
            + " AND first_byte >= ? AND first_byte < ? ORDER BY first_byte",
        row -> {
          byte[] chunk = row.getBytes(2);
          int skipped = (int) Math.min(chunk.length, Math.max(0, offset - row.getLong(1)));
          page.write(chunk, skipped, Math.min(chunk.length - skipped, length - page.size()));
        },
        log.runId(),
        log.job(),
        log.task(),
        log.attempt(),
        first,
        offset + length);
    return page.toByteArray();
  }

  public static long length(SqlSession session, LogKey log) throws SQLException {
    return session.queryLong(
        "SELECT first_byte + length(bytes) FROM log_chunks WHERE "
            + OF_LOG
            + " ORDER BY first_byte DESC LIMIT 1",
        log.runId(),
        log.job(),
        log.task(),
        log.attempt());
  }

  /**
   * Records the total size of an ended run's job logs, so that the retention sweep need not add up
   * chunks.
   */
  public static void recordLogSize(SqlSession session, RunRecord run) throws SQLException {
    session.update(
        "INSERT INTO kept_logs SELECT ?, ?, coalesce(sum(log_length), 0) FROM attempts WHERE run_id = ? ON CONFLICT (run_id) DO UPDATE SET end_time = excluded.end_time, bytes = excluded.bytes",
        run.id(),
        run.progress().endTime(),
        run.id());
  }
}
