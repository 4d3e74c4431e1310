package dev.headway.store.crypto;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** A secret key in a file of its own. */
public final class KeyFile {
  private KeyFile() {}

  /**
   * 256 bits in hexadecimal, for the owner alone. A key that was half written would lock everything
   * away.
   */
  public static void writeRandom(Path file, boolean durable) throws IOException {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    Path draft =
        Files.createTempFile(
            Files.createDirectories(requireNonNull(file.getParent())), "key", ".part");
    DurableFiles.publish(
        Files.writeString(draft, HexFormat.of().formatHex(key) + "\n"), file, durable);
  }
}
