package dev.headway.core;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Folders in which jobs have worked. */
public final class Folders {
  private Folders() {}

  /**
   * Deletes it with all that it holds, read-only or not, and follows no link. Commons IO would open
   * each file to make it writable, and so wait for ever at a named pipe.
   */
  public static void erase(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      File folder = path.toFile();
      boolean unused =
          folder.setReadable(true) && folder.setWritable(true) && folder.setExecutable(true);
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
        for (Path entry : entries) {
          erase(entry);
        }
      } catch (NoSuchFileException gone) {
        return;
      }
    }
    Files.deleteIfExists(path);
  }
}
