package dev.headway.project.archive;

import dev.headway.core.project.Location;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/**
 * A file or symbolic link in an archive.
 *
 * @param path from the root, with {@code /} between folders and no {@code .} or {@code ..}
 */
public record ArchiveEntry(String path, ZipArchiveEntry stored) {
  public boolean isLink() {
    return stored.isUnixSymlink();
  }

  public boolean hasExecuteBit() {
    return (stored.getUnixMode() & 0111) != 0;
  }

  public long size() {
    return stored.getSize();
  }

  public Location location() {
    return Location.of(path);
  }
}
