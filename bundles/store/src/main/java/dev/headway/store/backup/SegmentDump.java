package dev.headway.store.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Set;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Writes the logs that are in an object store as further rows of {@code log_chunks}. */
final class SegmentDump {
  private static final int CHUNK_BYTES = 256 * 1024;
  private static final String LOST = "The object store has lost this part of the log.\n";

  private final Database database;
  private final Writer out;
  private final Set<String> lost;
  private @Nullable ObjectPath object;
  private byte[] content = new byte[0];

  /** Adds a sentence to {@code lost} for each object that the store no longer has. */
  SegmentDump(Database database, Writer out, Set<String> lost) {
    this.lost = lost;
    this.database = database;
    this.out = out;
  }

  void write(SqlSession snapshot) throws SQLException {
    LogSegment.forEach(snapshot, segment -> Uncheck.run(() -> write(segment)));
  }

  private void write(LogSegment segment) throws IOException {
    LogKey log = segment.log();
    if (!segment.object().equals(object)) {
      object = segment.object();
      try (InputStream in = database.objects().get().open(segment.object())) {
        content = in.readAllBytes();
      } catch (FileNotFoundException e) {
        content = new byte[0];
      }
    }
    boolean isLost = content.length < segment.objectOffset() + segment.length();
    if (isLost) {
      // Retention may have purged the log since the snapshot.
      if (!database.read(session -> LogSegment.ofLog(session, log)).contains(segment)) {
        return;
      }
      lost.add(
          "%s is missing or cut short, and held logs of run %d.".formatted(object, log.runId()));
    }
    for (int start = 0; start < segment.length(); start += CHUNK_BYTES) {
      int length = Math.min(segment.length() - start, CHUNK_BYTES);
      int from = segment.objectOffset() + start;
      byte[] chunk = isLost ? filler(length) : Arrays.copyOfRange(content, from, from + length);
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

  /** Replaces lost bytes, so that the rest of the log keeps its offsets. */
  private static byte[] filler(int length) {
    return Arrays.copyOf(LOST.repeat(length / LOST.length() + 1).getBytes(UTF_8), length);
  }
}
