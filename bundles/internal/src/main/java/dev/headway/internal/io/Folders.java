package dev.headway.internal.io;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.List;
import java.util.stream.Stream;

/** Folders in which jobs have worked. */
public final class Folders {

  private Folders() {}

  /** The names of what it holds; none if it is missing or cannot be read. */
  public static List<String> names(Path folder) {
    return List.of(requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  /** The same, as paths. */
  public static Stream<Path> entries(Path folder) {
    return names(folder).stream().map(folder::resolve);
  }

  /**
   * Deletes it with all that it holds, read-only or not, and follows no link. Commons IO would open
   * each file to make it writable, and so wait for ever at a named pipe.
   */
  public static void erase(Path path) throws IOException {
    Path whole = path.toAbsolutePath();
    try (DirectoryStream<Path> parent = Files.newDirectoryStream(whole.getParent())) {
      erase(parent, whole);
    } catch (NoSuchFileException gone) {
      // Its folder has gone too.
    }
  }

  /**
   * By name within a folder that is held open, where the platform can, since a process that is
   * still running could turn a folder of the path into a link.
   */
  private static void erase(DirectoryStream<Path> parent, Path path) throws IOException {
    SecureDirectoryStream<Path> held =
        parent instanceof SecureDirectoryStream<Path> secure ? secure : null;
    boolean isFolder = Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);

    try {
      if (isFolder) {
        File folder = path.toFile();
        boolean unused =
            folder.setReadable(true) && folder.setWritable(true) && folder.setExecutable(true);
        try (DirectoryStream<Path> entries =
            held == null
                ? Files.newDirectoryStream(path)
                : held.newDirectoryStream(path.getFileName(), LinkOption.NOFOLLOW_LINKS)) {
          for (Path entry : entries) {
            erase(entries, entry);
          }
        }
      }
      if (held == null) {
        Files.delete(path);
      } else if (isFolder) {
        held.deleteDirectory(path.getFileName());
      } else {
        held.deleteFile(path.getFileName());
      }
    } catch (NoSuchFileException gone) {
      // Somebody else has deleted it.
    }
  }
}
