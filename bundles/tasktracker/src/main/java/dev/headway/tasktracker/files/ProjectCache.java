package dev.headway.tasktracker.files;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * A size-limited cache of the project zips that this worker has downloaded, and of the jars that
 * thin archives refer to. Each run gets its own copy of the files, so no job can corrupt the cache.
 */
public final class ProjectCache {

  /** Downloads an archive by its hash. */
  public interface Source {
    InputStream open(String archiveHash) throws IOException;

    /**
     * Copies an archive to a file, and returns its size. It retries while the JobTracker or its
     * database is unavailable, because a restart of either must not fail a job.
     */
    default long copy(String archiveHash, Path file) throws IOException {
      while (true) {
        try (InputStream in = open(archiveHash)) {
          return Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        } catch (RefusedException refusal) {
          if (refusal.kind() != RefusedException.Kind.UNAVAILABLE) {
            throw new IOException(refusal.getMessage(), refusal);
          }
          try {
            Thread.sleep(500);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the worker is stopping");
          }
        }
      }
    }
  }

  /** A callback that reads an archive. The archive is not evicted while the callback runs. */
  interface ArchiveConsumer {
    void use(Path archive) throws IOException;
  }

  private static final class Entry {
    long bytes;
    int users;
  }

  private final Path folder;
  private final long limit;
  private final Source source;

  /**
   * The entries by hash, with the least recently used first. This is not a Caffeine cache, because
   * an entry is a folder that must not be evicted while a run is copying it.
   */
  private final Map<String, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * Creates an empty cache. Existing files are deleted, because they were never synced and may have
   * been corrupted by whatever stopped the worker.
   */
  public ProjectCache(Path folder, long limit, Source source) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.limit = limit;
    this.source = source;
    PathUtils.cleanDirectory(folder);
  }

  void withArchive(String archiveHash, ArchiveConsumer user) throws IOException {
    Entry entry = acquire(archiveHash);
    try {
      user.use(fetch(archiveHash, entry));
    } finally {
      release(entry);
    }
  }

  private synchronized Entry acquire(String archiveHash) {
    Entry entry = entries.computeIfAbsent(archiveHash, hash -> new Entry());
    entry.users++;
    return entry;
  }

  private Path fetch(String archiveHash, Entry entry) throws IOException {
    Path archive = folder.resolve(archiveHash);
    synchronized (entry) {
      if (entry.bytes == 0) {
        entry.bytes = source.copy(archiveHash, archive);
      }
    }
    return archive;
  }

  private synchronized void release(Entry released) throws IOException {
    released.users--;
    long total = entries.values().stream().mapToLong(entry -> entry.bytes).sum();
    for (Iterator<Map.Entry<String, Entry>> oldest = entries.entrySet().iterator();
        oldest.hasNext(); ) {
      Map.Entry<String, Entry> next = oldest.next();
      Entry entry = next.getValue();
      // An entry with no bytes is a failed download, which may have left a partial file.
      if (entry.users == 0 && (total > limit || entry.bytes == 0)) {
        Files.deleteIfExists(folder.resolve(next.getKey()));
        total -= entry.bytes;
        oldest.remove();
      }
    }
  }
}
