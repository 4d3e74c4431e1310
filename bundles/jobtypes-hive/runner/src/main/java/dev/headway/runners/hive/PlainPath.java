package dev.headway.runners.hive;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.UUID;

/**
 * A path to a folder in which a URI would escape nothing. Given a space, Tez and Hadoop write to a
 * folder with %20 in its name, which lies outside the home and which nobody deletes.
 */
final class PlainPath {
  private final Path path;
  private final boolean isLink;

  PlainPath(Path folder) throws IOException {
    isLink = !folder.toString().matches("[\\w/.-]+");
    // Not java.io.tmpdir, which is the folder itself.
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
