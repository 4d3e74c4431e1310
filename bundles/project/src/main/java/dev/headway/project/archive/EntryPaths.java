package dev.headway.project.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.project.limit.ProjectSizeLimits;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for paths inside an archive. The root is the empty string. */
public final class EntryPaths {
  private static final Pattern ABSOLUTE = Pattern.compile("/|[A-Za-z]:/");

  private EntryPaths() {}

  public static String folderOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  public static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Whether the path is metadata that macOS adds to the user's files. */
  static boolean isMacMetadata(String path) {
    String name = nameOf(path);
    return name.startsWith("._")
        || name.equals(".DS_Store")
        || name.equals("__MACOSX")
        || path.startsWith("__MACOSX/")
        || path.contains("/__MACOSX/");
  }

  /** Returns the normalised form of an entry's name, or null if it points outside the root. */
  static @Nullable String normalise(String name) {
    String path = name.replace('\\', '/');
    if (ABSOLUTE.matcher(path).lookingAt()) {
      return null;
    }

    Deque<String> kept = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..")) {
        if (kept.pollLast() == null) {
          return null;
        }
      } else if (!part.isEmpty() && !part.equals(".")) {
        kept.addLast(part);
      }
    }
    return String.join("/", kept);
  }

  /** Whether the path and each of its parts are short enough for common file systems. */
  static boolean fits(String path) {

    return path.getBytes(UTF_8).length <= ProjectSizeLimits.PATH_BYTES
        && Arrays.stream(path.split("/", -1))
            .allMatch(name -> name.getBytes(UTF_8).length <= ProjectSizeLimits.FILE_NAME_BYTES);
  }
}
