package dev.headway.store.log;

import dev.headway.internal.log.LogKey;
import dev.headway.internal.store.LogStore;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogPosition;
import dev.headway.store.database.Database;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Keeps logs in the database, and reads those that have been moved to an object store from there.
 */
@Component(immediate = true)
public final class SqlLogStore implements LogStore {
  private final Database database;
  private @Nullable SegmentReader segments;

  /** The parts of a range that are in objects, and the rest. */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Parts(List<LogSegment> moved, byte[] rest) {}

  @Activate
  public SqlLogStore(@Reference Database database) {
    this.database = database;
  }

  @Override
  public Map<AttemptId, LogPosition> append(List<Output> outputs) {
    return database.write(
        session -> {
          Map<AttemptId, LogPosition> ends = new HashMap<>();
          for (Output output : outputs) {
            LogPosition end =
                LogTable.endOfRunning(session, output.attempt(), output.worker()).orElse(null);
            if (output.chunk().from().equals(end)) {
              LogTable.append(session, LogKey.of(output.attempt()), output.chunk());
              ends.put(output.attempt(), output.chunk().to());
            } else if (end != null) {
              ends.put(output.attempt(), end);
            }
          }
          return ends;
        });
  }

  @Override
  public byte[] read(LogKey log, long offset, int length) {
    Parts parts =
        database.read(
            session -> {
              List<LogSegment> moved =
                  LogSegment.ofLog(session, log).stream()
                      .filter(
                          segment ->
                              segment.end() > offset && segment.firstByte() < offset + length)
                      .toList();
              long reached =
                  moved.isEmpty()
                      ? offset
                      : Math.min(offset + length, moved.get(moved.size() - 1).end());
              return new Parts(
                  moved, LogTable.read(session, log, reached, (int) (offset + length - reached)));
            });
    if (parts.moved().isEmpty()) {
      return parts.rest();
    }
    // The objects are read after the transaction, so that a slow store holds no connection.
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    parts.moved().forEach(segment -> segments().read(segment, offset, offset + length, page));
    page.writeBytes(parts.rest());
    return page.toByteArray();
  }

  private synchronized SegmentReader segments() {
    if (segments == null) {
      segments = new SegmentReader(database.objects());
    }
    return segments;
  }

  @Override
  public long length(LogKey log) {
    return database.read(
        session -> {
          long length = LogTable.length(session, log);
          return length > 0
              ? length
              : LogSegment.ofLog(session, log).stream().mapToLong(LogSegment::end).max().orElse(0);
        });
  }

  @Override
  public boolean isPurged(long runId) {
    return database.read(
            session ->
                session.queryLong(
                    "SELECT count(*) FROM runs WHERE id = ? AND end_time >= 0 AND NOT EXISTS (SELECT 1 FROM kept_logs WHERE run_id = id)",
                    runId))
        > 0;
  }

  @Override
  public boolean isFull() {
    return database.isFull();
  }
}
