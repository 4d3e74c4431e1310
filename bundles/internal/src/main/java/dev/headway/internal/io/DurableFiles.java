package dev.headway.internal.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes files so that they survive a power cut. */
public final class DurableFiles {
  private DurableFiles() {}

  /**
   * Atomically renames a finished temporary file. After a crash the file is either complete or
   * absent.
   *
   * @param durable false to skip the syncs, where nothing needs to survive a power cut
   */
  public static void publish(Path temporaryFile, Path file, boolean durable) throws IOException {
    if (durable) {
      sync(temporaryFile);
    }
    Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
    if (durable) {
      sync(requireNonNull(file.getParent()));
    }
  }

  /** Flushes a file's content, or a folder's entries, to the disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
