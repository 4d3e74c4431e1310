package dev.headway.internal.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Files that must survive a power cut. */
public final class DurableFiles {
  private DurableFiles() {}

  /**
   * Gives a finished draft its name. After a crash the file is there whole, or not at all.
   *
   * @param durable false where nothing needs to outlast a power cut
   */
  public static void publish(Path draft, Path file, boolean durable) throws IOException {
    if (durable) {
      sync(draft);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    if (durable) {
      sync(requireNonNull(file.getParent()));
    }
  }

  /** Writes a file's content, or a folder's names, to the disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
