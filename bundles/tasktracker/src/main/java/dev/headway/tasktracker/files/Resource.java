package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;

/** The scripts that this bundle holds. */
public final class Resource {
  private Resource() {}

  /**
   * Copies the resource that has the file's name, and is beside the class. It makes a new file, so
   * that processes from an earlier start keep reading the old one. One that is already the same is
   * left, so that a worker starts on a full disk.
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
