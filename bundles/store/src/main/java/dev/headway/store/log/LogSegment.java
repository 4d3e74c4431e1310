package dev.headway.store.log;

import dev.headway.internal.log.LogKey;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.store.database.SqlSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/**
 * A row of {@code log_segments}: a part of a log that is in an object. The segments of a log come
 * before all its chunks.
 */
public record LogSegment(
    LogKey log, long firstByte, int length, ObjectPath object, int objectOffset) {
  private static final String SELECT =
      "SELECT run_id, job, task, attempt, first_byte, length, object, object_offset FROM log_segments";

  private static LogSegment of(ResultSet row) throws SQLException {
    return new LogSegment(
        new LogKey(row.getLong(1), row.getInt(2), row.getInt(3), row.getInt(4)),
        row.getLong(5),
        row.getInt(6),
        ObjectPath.parse(row.getString(7)).orElseThrow(),
        row.getInt(8));
  }

  public long end() {
    return firstByte + length;
  }

  /** Returns a log's segments in order. They are few, because each but the last is large. */
  public static List<LogSegment> ofLog(SqlSession session, LogKey log) throws SQLException {
    return session.list(
        SELECT + " WHERE " + LogTable.OF_LOG + " ORDER BY first_byte",
        LogSegment::of,
        log.runId(),
        log.job(),
        log.task(),
        log.attempt());
  }

  public static void forEach(SqlSession session, Consumer<LogSegment> visitor) throws SQLException {
    session.forEach(
        SELECT + " ORDER BY run_id, job, task, attempt, first_byte",
        row -> visitor.accept(of(row)));
  }

  public void insert(SqlSession session) throws SQLException {
    session.defer(
        "INSERT INTO log_segments VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        log.runId(),
        log.job(),
        log.task(),
        log.attempt(),
        firstByte,
        length,
        object.toString(),
        objectOffset);
  }

  /**
   * Deletes a run's segments. Their objects are deleted later, so this works while the store is
   * away.
   */
  public static void deleteOfRun(SqlSession session, long runId) throws SQLException {
    if (session.update(
            "INSERT INTO unused_objects SELECT DISTINCT object FROM log_segments WHERE run_id = ?",
            runId)
        > 0) {
      session.update("DELETE FROM log_segments WHERE run_id = ?", runId);
    }
  }
}
