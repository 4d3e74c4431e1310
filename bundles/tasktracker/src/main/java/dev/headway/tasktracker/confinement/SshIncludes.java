package dev.headway.tasktracker.confinement;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.tasktracker.files.Globs;
import dev.headway.tasktracker.launch.FileView;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the files that ssh's configuration includes. ssh rejects an included file that belongs to
 * neither root nor the user, and in a user namespace root's files appear to belong to "nobody".
 */
final class SshIncludes {
  private static final Pattern INCLUDE = Pattern.compile("(?im)^[ \\t]*Include[ \\t=]+(.*)$");
  private static final int MAX_FILES = 50;
  private static final long MAX_FILE = 64 * 1024;

  private SshIncludes() {}

  /** Returns the real paths of the configuration files that belong to root. */
  static List<Path> ownedByRoot(Path accountHome) {
    Set<Path> found = new LinkedHashSet<>();
    collectIncludes(Path.of("/etc/ssh/ssh_config"), Path.of("/etc/ssh"), found);
    collectIncludes(accountHome.resolve(".ssh/config"), accountHome.resolve(".ssh"), found);
    return found.stream().filter(SshIncludes::isOwnedByRoot).toList();
  }

  private static void collectIncludes(Path file, Path base, Set<Path> found) {
    try {
      if (found.size() == MAX_FILES || !Files.isRegularFile(file) || Files.size(file) > MAX_FILE) {
        return;
      }
      String text = Files.readString(file, StandardCharsets.ISO_8859_1);
      if (found.add(file.toRealPath())) {
        INCLUDE
            .matcher(text)
            .results()
            .flatMap(line -> Stream.of(line.group(1).replace("\"", "").strip().split("\\s+")))
            .flatMap(pattern -> matches(base, pattern))
            .forEach(included -> collectIncludes(included, base, found));
      }
    } catch (IOException e) {
      // If the worker cannot read the file, ssh cannot either.
    }
  }

  private static Stream<Path> matches(Path base, String pattern) {
    try {
      return Globs.matches(base, FileView.UNRESTRICTED, pattern, MAX_FILES).stream()
          .map(base::resolve);
    } catch (IOException | InvalidJobException e) {
      return Stream.empty();
    }
  }

  private static boolean isOwnedByRoot(Path file) {
    try {
      return Files.getAttribute(file, "unix:uid").equals(0);
    } catch (IOException gone) {
      return false;
    }
  }
}
