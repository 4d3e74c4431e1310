package dev.headway.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.store.LogKey;
import dev.headway.core.store.RunChanges;
import dev.headway.core.store.RunRecord;
import java.io.ByteArrayOutputStream;
import java.sql.SQLException;

/** The rows of {@code log_chunks}: each log is a series of chunks that meet end to end. */
final class LogTable {
  private static final String OF_LOG = "run_id = ? AND job = ? AND task = ? AND attempt = ?";

  private LogTable() {}

  static void append(Session session, RunChanges.LogAppend append) throws SQLException {
    LogKey log = append.log();
    session.defer(
        "INSERT INTO log_chunks VALUES (?, ?, ?, ?, ?, ?)",
        log.runId(),
        log.job(),
        log.task(),
        log.attempt(),
        append.offset(),
        append.text().getBytes(UTF_8));
  }

  static byte[] read(Session session, LogKey log, long offset, int length) throws SQLException {
    long first =
        session.number(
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

  static long length(Session session, LogKey log) throws SQLException {
    return session.number(
        "SELECT first_byte + length(bytes) FROM log_chunks WHERE "
            + OF_LOG
            + " ORDER BY first_byte DESC LIMIT 1",
        log.runId(),
        log.job(),
        log.task(),
        log.attempt());
  }

  /**
   * Notes how much the jobs of a run that has ended have logged, so that retirement need not add up
   * chunks.
   */
  static void weigh(Session session, RunRecord run) throws SQLException {
    session.update(
        "INSERT INTO kept_logs SELECT ?, ?, coalesce(sum(log_length), 0) FROM attempts WHERE run_id = ? ON CONFLICT (run_id) DO UPDATE SET end_time = excluded.end_time, bytes = excluded.bytes",
        run.id(),
        run.progress().endTime(),
        run.id());
  }
}
