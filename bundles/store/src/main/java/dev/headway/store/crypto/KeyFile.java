package dev.headway.store.crypto;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Creates files that hold a secret key. */
public final class KeyFile {
  private KeyFile() {}

  /**
   * Writes 256 random bits in hexadecimal, readable only by the owner. The file appears atomically,
   * because a partly written key would make all encrypted data unreadable.
   */
  public static void writeRandom(Path file, boolean durable) throws IOException {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    Path tempFile =
        Files.createTempFile(
            Files.createDirectories(requireNonNull(file.getParent())), "key", ".part");
    DurableFiles.publish(
        Files.writeString(tempFile, HexFormat.of().formatHex(key) + "\n"), file, durable);
  }
}
