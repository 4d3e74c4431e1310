package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.tasktracker.launch.FileView;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.StreamSupport;

/**
 * Expands a glob one path segment at a time, as a shell does, so that only the folders that can
 * match are read.
 */
public final class Globs {
  private Globs() {}

  /**
   * Returns the matching paths, sorted by name. If there are {@code max} or more, returns {@code
   * max} of them in no particular order. The paths are relative if the pattern is.
   */
  public static List<String> matches(Path directory, FileView view, String pattern, int max)
      throws InvalidJobException, IOException {
    try {
      Path whole = Path.of(pattern);
      List<Path> found = List.of(requireNonNullElse(whole.getRoot(), Path.of("")));
      for (Path part : whole) {
        List<Path> deeper = new ArrayList<>();
        for (Iterator<Path> each = found.iterator(); each.hasNext() && deeper.size() < max; ) {
          deeper.addAll(within(directory, view, each.next(), part.toString()));
        }
        if (deeper.size() >= max) {
          return deeper.stream().limit(max).map(Path::toString).toList();
        }
        found = deeper;
      }
      return found.stream().map(Path::toString).filter(name -> !name.isEmpty()).sorted().toList();
    } catch (PatternSyntaxException | InvalidPathException e) {
      throw new InvalidJobException(
          "'%s' is not a pattern of files, such as data/*.csv.".formatted(pattern));
    }
  }

  private static List<Path> within(Path directory, FileView view, Path parent, String part)
      throws IOException {
    Path folder = directory.resolve(parent);
    if (part.matches("[^*?\\[{]*") || !Files.isDirectory(folder)) {
      return Files.exists(folder.resolve(part)) ? List.of(parent.resolve(part)) : List.of();
    }
    if (!view.isVisible(folder)) {
      throw new AccessDeniedException(folder.toString(), null, "it is hidden from jobs");
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, part)) {
      return StreamSupport.stream(entries.spliterator(), false)
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> !name.startsWith(".") || part.startsWith("."))
          .map(parent::resolve)
          .toList();
    }
  }
}
