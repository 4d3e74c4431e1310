package dev.headway.run;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;

/** The folder that Felix needs for as long as a command runs. */
final class FelixStorage {
  private static final String PREFIX = "headway-felix-";
  private static final long NEEDED_BYTES = 4 << 20;
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  private FelixStorage() {}

  /**
   * Creates the folder. If the disk is full it is created in memory, so that a server can still
   * start.
   */
  static Path create() throws IOException {
    File usual = new File(System.getProperty("java.io.tmpdir"));
    File memory = new File("/dev/shm");
    return Files.createTempDirectory(
        (usual.getUsableSpace() < NEEDED_BYTES && memory.canWrite() ? memory : usual).toPath(),
        PREFIX);
  }

  /**
   * Deletes this process's folder, and those of killed processes, because nothing else cleans the
   * account's cache.
   */
  static void delete(Path own) throws IOException {
    erase(own);
    File[] others =
        own.toFile().getParentFile().listFiles((folder, name) -> name.startsWith(PREFIX));
    for (File other : requireNonNullElse(others, new File[0])) {
      if (System.currentTimeMillis() - other.lastModified() > DAY_MILLIS) {
        // Felix holds a lock on this file while it runs.
        try (FileChannel lock =
            FileChannel.open(other.toPath().resolve("cache.lock"), StandardOpenOption.WRITE)) {
          if (lock.tryLock() != null) {
            erase(other.toPath());
          }
        } catch (IOException e) {
          // The folder belongs to another account, or another process is deleting it.
        }
      }
    }
  }

  private static void erase(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }
}
