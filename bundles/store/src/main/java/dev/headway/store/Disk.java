package dev.headway.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Files that must survive a power cut. */
final class Disk {
  private Disk() {}

  /** Gives a finished draft its name. After a crash the file is there whole, or not at all. */
  static void publish(Path draft, Path file, boolean durable) throws IOException {
    if (durable) {
      sync(draft);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    if (durable) {
      sync(requireNonNull(file.getParent()));
    }
  }

  /**
   * 256 bits in hexadecimal, for the owner alone. A key that was half written would lock everything
   * away.
   */
  static void writeRandomKey(Path file, boolean durable) throws IOException {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    Path draft =
        Files.createTempFile(
            Files.createDirectories(requireNonNull(file.getParent())), "key", ".part");
    publish(Files.writeString(draft, HexFormat.of().formatHex(key) + "\n"), file, durable);
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
