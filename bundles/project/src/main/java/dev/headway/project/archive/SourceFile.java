package dev.headway.project.archive;

import dev.headway.core.project.Location;
import org.jspecify.annotations.Nullable;

/**
 * A file that defines part of a project.
 *
 * @param content null if the file is damaged, which has been reported
 */
@SuppressWarnings("ArrayRecordComponent") // The array is read once and never compared.
public record SourceFile(String path, byte @Nullable [] content) {
  public String folder() {
    return EntryPaths.folderOf(path);
  }

  /** The file's name without its suffix, which is the name of the job or flow in it. */
  public String stem() {
    return path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf('.'));
  }

  public Location line(int number) {
    return new Location(path, number);
  }
}
