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

/**
 * Lists and deletes folders in which jobs have worked, and whose contents are therefore arbitrary.
 */
public final class Folders {

  private Folders() {}

  /** Returns the names of a folder's entries. Empty if the folder is missing or cannot be read. */
  public static List<String> names(Path folder) {
    return List.of(requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  /** Like {@link #names}, but returns paths. */
  public static Stream<Path> entries(Path folder) {
    return names(folder).stream().map(folder::resolve);
  }

  /**
   * Deletes a file or a folder tree, including read-only entries, without following links. Commons
   * IO is not used because it opens each file to make it writable, and so blocks for ever on a
   * named pipe.
   */
  public static void deleteRecursively(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    try (DirectoryStream<Path> parent = Files.newDirectoryStream(absolute.getParent())) {
      deleteRecursively(parent, absolute);
    } catch (NoSuchFileException gone) {
      // The parent folder no longer exists, so there is nothing to delete.
    }
  }

  /**
   * Deletes by name relative to the open parent folder, where the platform supports that, because a
   * process that is still running could replace a folder in the path with a link.
   */
  private static void deleteRecursively(DirectoryStream<Path> parent, Path path)
      throws IOException {
    SecureDirectoryStream<Path> openParent =
        parent instanceof SecureDirectoryStream<Path> secure ? secure : null;
    boolean isFolder = Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);

    try {
      if (isFolder) {
        File folder = path.toFile();
        boolean unused =
            folder.setReadable(true) && folder.setWritable(true) && folder.setExecutable(true);
        try (DirectoryStream<Path> entries =
            openParent == null
                ? Files.newDirectoryStream(path)
                : openParent.newDirectoryStream(path.getFileName(), LinkOption.NOFOLLOW_LINKS)) {
          for (Path entry : entries) {
            deleteRecursively(entries, entry);
          }
        }
      }
      if (openParent == null) {
        Files.delete(path);
      } else if (isFolder) {
        openParent.deleteDirectory(path.getFileName());
      } else {
        openParent.deleteFile(path.getFileName());
      }
    } catch (NoSuchFileException gone) {
      // Another thread or process has already deleted it.
    }
  }
}
