package dev.headway.tasktracker.launch;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The exceptions to the rules of confinement for one attempt. The attempt's own files and its run's
 * directory are always accessible, and are not listed.
 *
 * @param readable the paths that it can read but not change
 * @param hidden further files that it cannot read
 */
public record FileAccess(List<String> readable, List<String> writable, List<String> hidden) {
  public static final FileAccess NONE = new FileAccess(List.of(), List.of(), List.of());

  /** An attempt that release 0.1.0 stored has no list of hidden files. */
  public FileAccess {
    hidden = requireNonNullElse(hidden, List.of());
  }

  public FileAccess with(List<Path> moreReadable, List<Path> moreWritable) {
    return new FileAccess(joined(readable, moreReadable), joined(writable, moreWritable), hidden);
  }

  public FileAccess hiding(List<Path> files) {
    return new FileAccess(readable, writable, joined(hidden, files));
  }

  private static List<String> joined(List<String> paths, List<Path> more) {
    return Stream.concat(paths.stream(), more.stream().map(Path::toString)).distinct().toList();
  }
}
