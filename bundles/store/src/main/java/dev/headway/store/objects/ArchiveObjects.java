package dev.headway.store.objects;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.io.DurableFiles;
import dev.headway.internal.io.Folders;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.internal.settings.StorageSettings;
import dev.headway.store.blob.RemoteBlobs;
import dev.headway.store.blob.TieredBlobStore;
import dev.headway.store.crypto.EncryptedStream;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** The archives in the object store, and the server's copies of the most recently used. */
public final class ArchiveObjects implements RemoteBlobs {
  /** Selects the latest version of each project, and the jars and bundles. */
  private static final String CURRENT =
      "hash IN (SELECT archive_hash FROM project_versions v JOIN projects p ON p.id = project_id AND p.version = v.version AND live_name IS NOT NULL) OR hash NOT IN (SELECT archive_hash FROM project_versions)";

  private final Database database;
  private final Path cache;
  private final long cacheLimit;

  private record Row(String hash, ObjectPath object, long length) {}

  public ArchiveObjects(Database database, Settings settings) {
    this.database = database;
    this.cache = settings.state().resolve("store/copies");
    this.cacheLimit = StorageSettings.CACHE_SIZE.from(settings);
  }

  private List<Row> rows(String condition, Object... values) {
    return database.read(
        session ->
            session.list(
                "SELECT hash, object, length FROM archive_objects WHERE " + condition,
                row ->
                    new Row(
                        row.getString(1), UnusedObjects.pathOf(row.getString(2)), row.getLong(3)),
                values));
  }

  private Optional<Row> find(String hash) {
    return rows("hash = ?", hash).stream().findFirst();
  }

  @Override
  public boolean has(String hash) {
    return find(hash).isPresent();
  }

  @Override
  public List<String> hashes() {
    return rows("TRUE").stream().map(Row::hash).toList();
  }

  /**
   * A store that is away causes a refusal, after which a worker asks again. A missing or damaged
   * object does not.
   */
  @Override
  public InputStream read(String hash) throws IOException {
    Path copy = cache.resolve(hash);
    try {
      Files.setLastModifiedTime(copy, FileTime.from(Instant.now()));
      return Files.newInputStream(copy);
    } catch (NoSuchFileException notCached) {
      return download(find(hash).orElseThrow(() -> new NoSuchFileException(hash)));
    }
  }

  private InputStream download(Row archive) throws IOException {
    Path draft = database.archives().newTempFile();
    try {
      try (InputStream in = database.objects().get().open(archive.object())) {
        if (Files.copy(in, draft) < archive.length()) {
          throw new IOException("%s arrived incomplete.".formatted(archive.object()));
        }
      } catch (FileNotFoundException e) {
        throw RefusedException.notFound(
            e.getMessage() + " Upload the zip again, without --if-changed.");
      } catch (IOException e) {
        throw RefusedException.unavailable(String.valueOf(e.getMessage()), e);
      }
      if (!isIntact(draft, archive.hash())) {
        throw RefusedException.notFound(
            "%s has been changed, and is not used. Upload the zip again, without --if-changed."
                .formatted(archive.object()));
      }
      InputStream content = Files.newInputStream(draft);
      keepCopy(draft, archive.hash());
      return content;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static boolean isIntact(Path file, String hash) throws IOException {
    return Hashes.of(file, Hashes.algorithmOf(hash).orElseThrow()).equals(hash);
  }

  private void keepCopy(Path draft, String hash) throws IOException {
    DurableFiles.publish(draft, Files.createDirectories(cache).resolve(hash), true);
    if (Folders.entries(cache).mapToLong(file -> file.toFile().length()).sum() <= cacheLimit) {
      return;
    }
    // A backup reads every old version, which must not displace what jobs need.
    Set<String> current = rows(CURRENT).stream().map(Row::hash).collect(Collectors.toSet());
    record Copy(File file, boolean isCurrent, long lastUse) {}
    long total = 0;
    for (Copy copy :
        Folders.entries(cache)
            .map(Path::toFile)
            .map(file -> new Copy(file, current.contains(file.getName()), file.lastModified()))
            .sorted(
                Comparator.comparing(Copy::isCurrent).thenComparingLong(Copy::lastUse).reversed())
            .toList()) {
      long length = copy.file().length();
      if (total + length > cacheLimit) {
        Files.deleteIfExists(copy.file().toPath());
      } else {
        total += length;
      }
    }
  }

  /**
   * Fetches the current archives while there is room, as a server that has just begun to lead must.
   */
  void copyLatestVersions() throws IOException {
    List<Row> current = rows(CURRENT);
    long room =
        cacheLimit
            - current.stream()
                .mapToLong(archive -> cache.resolve(archive.hash()).toFile().length())
                .sum();
    for (Row archive : current) {
      if (archive.length() <= room && !Files.exists(cache.resolve(archive.hash()))) {
        try {
          download(archive).close();
          room -= archive.length();
        } catch (RefusedException e) {
          if (e.kind() != RefusedException.Kind.NOT_FOUND) {
            throw e;
          }
          LoggerFactory.getLogger(ArchiveObjects.class)
              .warn("An archive is lost. {}", e.getMessage());
        }
      }
    }
  }

  @Override
  public void delete(String hash) throws IOException {
    if (has(hash)) {
      database.write(session -> forget(session, hash));
      Files.deleteIfExists(cache.resolve(hash));
    }
  }

  private static int forget(SqlSession session, String hash) throws SQLException {
    session.update(
        "INSERT INTO unused_objects SELECT object FROM archive_objects WHERE hash = ?", hash);
    return session.update("DELETE FROM archive_objects WHERE hash = ?", hash);
  }

  /**
   * Moves one local archive, and returns its length. A parcel stays, because it is needed for only
   * a day.
   */
  OptionalLong move(String hash) throws IOException, InterruptedException {
    TieredBlobStore archives = database.archives();
    Path draft = archives.newTempFile();
    try {
      try (BufferedInputStream in = new BufferedInputStream(archives.local().open(hash))) {
        if (EncryptedStream.isEncrypted(in)) {
          return OptionalLong.empty();
        }
        Files.copy(in, draft);
      } catch (NoSuchFileException purged) {
        return OptionalLong.empty();
      }
      if (!isIntact(draft, hash)) {
        LoggerFactory.getLogger(ArchiveObjects.class)
            .warn("The archive {} is damaged, and is not moved.", hash);
        return OptionalLong.empty();
      }
      long length = Files.size(draft);
      // An archive that has been moved before gets a new object, so that an upload repairs a lost
      // one.
      ObjectPath object = UnusedObjects.reserve(database, "archives/" + hash);
      database.objects().get().put(object, draft);
      Lock noPurge = archives.purgeLock().readLock();
      noPurge.lockInterruptibly();
      try {
        if (!archives.local().has(hash)
            || !database.write(session -> record(session, new Row(hash, object, length)))) {
          return OptionalLong.empty();
        }
        keepCopy(draft, hash);
        return archives.release(hash) ? OptionalLong.of(length) : OptionalLong.empty();
      } finally {
        noPurge.unlock();
      }
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static boolean record(SqlSession session, Row archive) throws SQLException {
    if (!UnusedObjects.keep(session, archive.object())) {
      return false;
    }
    forget(session, archive.hash());
    session.update(
        "INSERT INTO archive_objects VALUES (?, ?, ?)",
        archive.hash(),
        archive.object().toString(),
        archive.length());
    return true;
  }
}
