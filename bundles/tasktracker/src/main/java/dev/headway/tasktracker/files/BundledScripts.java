package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;

/** Installs the scripts that are resources of this bundle. */
public final class BundledScripts {
  private BundledScripts() {}

  /**
   * Copies the resource that has the file's name, from the package of {@code owner}. An existing
   * file is replaced rather than overwritten, so that processes from an earlier start keep reading
   * the old one. A file that already has the right content is not touched, so that a worker can
   * start on a full disk.
   */
  public static Path install(Class<?> owner, Path file) throws IOException {
    try (InputStream source =
        requireNonNull(owner.getResourceAsStream(String.valueOf(file.getFileName())))) {
      byte[] content = source.readAllBytes();
      if (!Files.exists(file) || !Arrays.equals(content, Files.readAllBytes(file))) {
        Files.move(
            Files.write(file.resolveSibling(file.getFileName() + ".part"), content),
            file,
            StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return file;
  }
}
