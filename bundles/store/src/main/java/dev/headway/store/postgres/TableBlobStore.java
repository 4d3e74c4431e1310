package dev.headway.store.postgres;

import dev.headway.core.RefusedException;
import dev.headway.internal.io.ChunkedInputStream;
import dev.headway.store.blob.BlobStore;
import dev.headway.store.database.Database;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Stores archives as database rows. Each part is written in its own transaction, so that a large
 * upload delays no run.
 */
final class TableBlobStore extends BlobStore {
  private static final int PART_BYTES = 1 << 20;

  private final Database database;

  TableBlobStore(Database database, Path tempFolder) throws IOException {
    super(tempFolder);
    this.database = database;
  }

  @Override
  protected void publish(Path tempFile, String hash) throws IOException {
    if (has(hash)) {
      return;
    }
    try (InputStream in = Files.newInputStream(tempFile)) {
      byte[] first = in.readNBytes(PART_BYTES);
      int number = 1;
      for (byte[] part = in.readNBytes(PART_BYTES);
          part.length > 0;
          part = in.readNBytes(PART_BYTES)) {
        put(hash, number++, part);
      }
      put(hash, 0, first);
    }
  }

  private void put(String hash, int number, byte[] bytes) {
    database.write(
        session ->
            session.update(
                "INSERT INTO archive_parts VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                hash,
                number,
                bytes));
  }

  @Override
  public boolean has(String hash) {
    return database.read(
            session ->
                session.queryLong("SELECT 1 FROM archive_parts WHERE hash = ? AND part = 0", hash))
        == 1;
  }

  @Override
  protected InputStream read(String hash) {
    long parts =
        database.read(
            session ->
                session.queryLong("SELECT count(*) FROM archive_parts WHERE hash = ?", hash));
    return new ChunkedInputStream(
        (offset, length) ->
            offset < parts * PART_BYTES ? slice(hash, offset, length) : new byte[0]);
  }

  /** Reads bytes from the offset, but not beyond the end of the part that contains it. */
  private byte[] slice(String hash, long offset, int length) {
    return database
        .read(
            session ->
                session.queryFirst(
                    "SELECT substr(bytes, ?, ?) FROM archive_parts WHERE hash = ? AND part = ?",
                    row -> row.getBytes(1),
                    (int) (offset % PART_BYTES) + 1,
                    length,
                    hash,
                    (int) (offset / PART_BYTES)))
        .orElseThrow(() -> RefusedException.notFound("The archive has just been purged."));
  }

  @Override
  public void delete(String hash) {
    int deleted = 1;
    while (deleted > 0) {
      deleted =
          database.write(
              session ->
                  session.update(
                      "DELETE FROM archive_parts WHERE hash = ? AND part IN (SELECT part FROM archive_parts WHERE hash = ? ORDER BY part LIMIT 16)",
                      hash,
                      hash));
    }
  }

  @Override
  public List<String> hashes() {
    return database.read(
        session ->
            session.list("SELECT hash FROM archive_parts WHERE part = 0", row -> row.getString(1)));
  }
}
