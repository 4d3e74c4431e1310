package dev.headway.tasktracker.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The paths that a confined attempt may read or write although confinement would hide or protect
 * them. The attempt's own files and its run's directory are always accessible, and are not listed.
 */
public record FileAccess(List<String> readable, List<String> writable) {
  public static final FileAccess NONE = new FileAccess(List.of(), List.of());

  public FileAccess with(List<Path> moreReadable, List<Path> moreWritable) {
    return new FileAccess(joined(readable, moreReadable), joined(writable, moreWritable));
  }

  private static List<String> joined(List<String> paths, List<Path> more) {
    return Stream.concat(paths.stream(), more.stream().map(Path::toString)).distinct().toList();
  }
}
