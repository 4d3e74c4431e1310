package dev.headway.store.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Settings;
import dev.headway.internal.cluster.StorageMigration;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.store.database.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * Moves archives and finished logs to the object store, and deletes the objects that are no longer
 * used. Any step can be interrupted and repeated.
 */
public final class StorageSweep {
  private static final int BATCH = 100;

  private final Database database;
  private final ArchiveObjects archives;

  private record EndedRun(long endTime, long id) {}

  public StorageSweep(Database database, Settings settings) {
    this.database = database;
    this.archives = new ArchiveObjects(database, settings);
  }

  /**
   * Writes, reads and deletes an object, so that nothing is moved to where it could not be read.
   */
  public void checkAccess() throws IOException {
    ObjectPath object =
        database.objects().location().orElseThrow().resolve("check-" + UUID.randomUUID());
    ObjectStore store = database.objects().get();
    byte[] content = object.toString().getBytes(UTF_8);
    Path draft = Files.write(database.archives().newTempFile(), content);
    try {
      store.put(object, draft);
    } finally {
      Files.delete(draft);
    }
    try {
      if (!Arrays.equals(store.read(object, 1, 4), Arrays.copyOfRange(content, 1, 5))) {
        throw new IOException("%s was not read back as it was written.".formatted(object));
      }
    } finally {
      store.delete(object);
    }
  }

  /** Moves every archive, and the logs of the runs that ended between two times. */
  public StorageMigration.Moved move(long endedFrom, long endedUntil)
      throws IOException, InterruptedException {
    long archiveCount = 0;
    long runCount = 0;
    long bytes = 0;
    for (String hash : database.archives().local().hashes()) {
      OptionalLong length = archives.move(hash);
      archiveCount += length.isPresent() ? 1 : 0;
      bytes += length.orElse(0);
    }
    LogMover logs = new LogMover(database);
    for (List<EndedRun> runs = after(new EndedRun(endedFrom, -1), endedUntil);
        !runs.isEmpty();
        runs = after(runs.get(runs.size() - 1), endedUntil)) {
      for (EndedRun run : runs) {
        long before = bytes;
        for (long moved = logs.moveSome(run.id()); moved > 0; moved = logs.moveSome(run.id())) {
          bytes += moved;
        }
        runCount += bytes > before ? 1 : 0;
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
      }
    }
    return new StorageMigration.Moved(archiveCount, runCount, bytes);
  }

  private List<EndedRun> after(EndedRun last, long endedUntil) {
    return database.read(
        session ->
            session.list(
                "SELECT end_time, run_id FROM kept_logs k WHERE end_time BETWEEN ? AND ? AND (end_time > ? OR run_id > ?) AND EXISTS (SELECT 1 FROM log_chunks WHERE run_id = k.run_id AND job > 0) ORDER BY end_time, run_id LIMIT ?",
                row -> new EndedRun(row.getLong(1), row.getLong(2)),
                last.endTime(),
                endedUntil,
                last.endTime(),
                last.id(),
                BATCH));
  }

  public void deleteUnused() throws IOException {
    UnusedObjects.deleteAll(database);
  }

  public void copyLatestVersions() throws IOException {
    archives.copyLatestVersions();
  }
}
