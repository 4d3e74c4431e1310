package dev.headway.runners.hive;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.UUID;

/**
 * A path to a folder that has no characters which a URI would escape. If the folder's own path has
 * any, this is a temporary symbolic link. Given a path with a space, Tez and Hadoop write to a
 * folder with %20 in its name, which is outside the home and is never deleted.
 */
final class UriSafePath {
  private final Path path;
  private final boolean isLink;

  UriSafePath(Path folder) throws IOException {
    isLink = !folder.toString().matches("[\\w/.-]+");
    // java.io.tmpdir cannot hold the link, because its path has the same characters.
    path =
        isLink
            ? Files.createSymbolicLink(
                Paths.get("/tmp", "headway-hive-" + UUID.randomUUID()), folder)
            : folder;
  }

  Path path() {
    return path;
  }

  void release() {
    if (isLink) {
      path.toFile().delete();
    }
  }
}
