package dev.headway.store.objects;

import dev.headway.internal.log.LogKey;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import dev.headway.store.log.LogSegment;
import dev.headway.store.log.LogTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Moves the logs of a run's ended attempts into objects. Many logs share an object, because a store
 * charges for each request. The run's own log is short and is kept for longer, so it stays.
 */
record LogMover(Database database) {
  /** These limit the transaction that deletes the chunks, which delays every other write. */
  private static final int MAX_OBJECT_BYTES = 16 << 20;

  private static final int MAX_CHUNKS = 2000;

  private record Chunk(LogKey log, long firstByte, int length) {}

  /**
   * Moves as much as one object holds, and returns its size. That is 0 if nothing is left to move.
   */
  long moveSome(long runId) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    List<Chunk> chunks = database.read(session -> read(session, runId, content));
    if (content.size() == 0) {
      return 0;
    }
    ObjectPath object = UnusedObjects.reserve(database, "logs/" + runId);
    Path draft = Files.write(database.archives().newTempFile(), content.toByteArray());
    try {
      database.objects().get().put(object, draft);
    } finally {
      Files.delete(draft);
    }
    return database.write(session -> replace(session, segments(chunks, object)))
        ? content.size()
        : 0;
  }

  private static List<Chunk> read(SqlSession session, long runId, ByteArrayOutputStream content)
      throws SQLException {
    List<Chunk> chunks = new ArrayList<>();
    for (Chunk chunk :
        session.list(
            "SELECT run_id, job, task, attempt, first_byte, length(bytes) FROM log_chunks JOIN attempts USING (run_id, job, task, attempt) WHERE run_id = ? AND job > 0 AND status <> 'RUNNING' AND length(bytes) > 0 ORDER BY job, task, attempt, first_byte LIMIT ?",
            row ->
                new Chunk(
                    new LogKey(row.getLong(1), row.getInt(2), row.getInt(3), row.getInt(4)),
                    row.getLong(5),
                    row.getInt(6)),
            runId,
            MAX_CHUNKS)) {
      if (content.size() < MAX_OBJECT_BYTES) {
        LogKey log = chunk.log();
        session.forEach(
            "SELECT bytes FROM log_chunks WHERE " + LogTable.OF_LOG + " AND first_byte = ?",
            row -> content.writeBytes(row.getBytes(1)),
            log.runId(),
            log.job(),
            log.task(),
            log.attempt(),
            chunk.firstByte());
        chunks.add(chunk);
      }
    }
    return chunks;
  }

  private static List<LogSegment> segments(List<Chunk> chunks, ObjectPath object) {
    Deque<LogSegment> segments = new ArrayDeque<>();
    int offset = 0;
    for (Chunk chunk : chunks) {
      LogSegment last = segments.peekLast();
      if (last != null && last.log().equals(chunk.log()) && last.end() == chunk.firstByte()) {
        segments.removeLast();
        segments.add(
            new LogSegment(
                last.log(),
                last.firstByte(),
                last.length() + chunk.length(),
                object,
                last.objectOffset()));
      } else {
        segments.add(
            new LogSegment(chunk.log(), chunk.firstByte(), chunk.length(), object, offset));
      }
      offset += chunk.length();
    }
    return List.copyOf(segments);
  }

  /** Returns false, and changes nothing, if some of the chunks have been purged meanwhile. */
  private static boolean replace(SqlSession session, List<LogSegment> segments)
      throws SQLException {
    String range =
        " FROM log_chunks WHERE " + LogTable.OF_LOG + " AND first_byte >= ? AND first_byte < ?";
    for (LogSegment segment : segments) {
      if (session.queryLong("SELECT sum(length(bytes))" + range, rangeOf(segment))
          != segment.length()) {
        return false;
      }
    }
    if (!UnusedObjects.keep(session, segments.get(0).object())) {
      return false;
    }
    for (LogSegment segment : segments) {
      segment.insert(session);
      session.defer("DELETE" + range, rangeOf(segment));
    }
    return true;
  }

  private static Object[] rangeOf(LogSegment segment) {
    LogKey log = segment.log();
    return new Object[] {
      log.runId(), log.job(), log.task(), log.attempt(), segment.firstByte(), segment.end()
    };
  }
}
