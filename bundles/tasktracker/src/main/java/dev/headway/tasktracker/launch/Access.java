package dev.headway.tasktracker.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a confined attempt may reach of the files that confinement hides or protects. Its own files
 * and its run's directory need no mention.
 */
public record Access(List<String> readable, List<String> writable) {
  public static final Access NONE = new Access(List.of(), List.of());

  public Access with(List<Path> moreReadable, List<Path> moreWritable) {
    return new Access(joined(readable, moreReadable), joined(writable, moreWritable));
  }

  private static List<String> joined(List<String> paths, List<Path> more) {
    return Stream.concat(paths.stream(), more.stream().map(Path::toString)).distinct().toList();
  }
}
