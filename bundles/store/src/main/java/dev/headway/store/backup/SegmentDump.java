package dev.headway.store.backup;

import dev.headway.internal.log.LogKey;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import dev.headway.store.log.LogSegment;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Writes the logs that are in an object store as further rows of {@code log_chunks}. */
final class SegmentDump {
  private static final int CHUNK_BYTES = 256 * 1024;

  private final Database database;
  private final Writer out;
  private @Nullable ObjectPath object;
  private byte[] content = new byte[0];

  SegmentDump(Database database, Writer out) {
    this.database = database;
    this.out = out;
  }

  void write(SqlSession snapshot) throws SQLException {
    LogSegment.forEach(snapshot, segment -> Uncheck.run(() -> write(segment)));
  }

  private void write(LogSegment segment) throws IOException {
    LogKey log = segment.log();
    if (!segment.object().equals(object)) {
      try (InputStream in = database.objects().get().open(segment.object())) {
        content = in.readAllBytes();
        object = segment.object();
      } catch (FileNotFoundException e) {
        // Retention may have purged the log since the snapshot.
        if (database.read(session -> LogSegment.ofLog(session, log)).contains(segment)) {
          throw e;
        }
        return;
      }
    }
    if (content.length < segment.objectOffset() + segment.length()) {
      throw new IOException("%s is shorter than the logs that it should hold.".formatted(object));
    }
    for (int start = 0; start < segment.length(); start += CHUNK_BYTES) {
      byte[] chunk =
          Arrays.copyOfRange(
              content,
              segment.objectOffset() + start,
              segment.objectOffset() + Math.min(segment.length(), start + CHUNK_BYTES));
      TableDump.writeLine(
          List.of(
              log.runId(),
              log.job(),
              log.task(),
              log.attempt(),
              segment.firstByte() + start,
              Base64.getEncoder().encodeToString(chunk)),
          out);
    }
  }
}
