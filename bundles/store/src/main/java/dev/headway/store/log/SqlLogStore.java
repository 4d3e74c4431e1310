package dev.headway.store.log;

import dev.headway.internal.log.LogKey;
import dev.headway.internal.store.LogStore;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogPosition;
import dev.headway.store.database.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps logs in the database. */
@Component(immediate = true)
public final class SqlLogStore implements LogStore {
  private final Database database;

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
    return database.read(session -> LogTable.read(session, log, offset, length));
  }

  @Override
  public long length(LogKey log) {
    return database.read(session -> LogTable.length(session, log));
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
