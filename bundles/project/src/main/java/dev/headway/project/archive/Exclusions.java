package dev.headway.project.archive;

import dev.headway.internal.connection.ConnectionsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Decides which files of a directory are excluded from its zip, during a top-down walk. */
final class Exclusions {
  private static final int MAX_LISTED_PATHS = 8;

  private static final Pattern ENVIRONMENT_FILE =
      Pattern.compile("(?i)\\.envrc|.*\\.env|\\.env[._-](?!(.*\\.)?(example|sample|template)$).*");

  private static final Set<String> FOLDERS =
      Set.of(
          ".venv",
          ".tox",
          ".nox",
          ".direnv",
          ".pixi",
          "__pycache__",
          ".cache",
          ".gradle",
          ".ipynb_checkpoints",
          ".mypy_cache",
          ".pytest_cache",
          ".ruff_cache");

  /** Files that identify a virtual environment, whatever its folder is called. */
  private static final List<String> VIRTUAL_ENV_MARKERS = List.of("pyvenv.cfg", "conda-meta");

  /**
   * Lists files before folders, and shallow paths first, because environment files matter most and
   * are seldom deep.
   */
  private static final Comparator<String> SHALLOW_FIRST =
      Comparator.<String, Boolean>comparing(path -> path.endsWith("/"))
          .thenComparingInt(path -> path.split("/", -1).length)
          .thenComparing(Comparator.naturalOrder());

  /** The ignore files of the folders that the walk is in, the deepest first. */
  private final Deque<Optional<IgnoreFile>> files = new ArrayDeque<>();

  private final SortedSet<String> byDefault = new TreeSet<>(SHALLOW_FIRST);
  private final SortedSet<String> byFile = new TreeSet<>(SHALLOW_FIRST);

  void enter(Path folder, String name) throws IOException {
    files.push(IgnoreFile.in(folder, name.isEmpty() ? "" : name + "/"));
  }

  void exit() {
    files.pop();
  }

  boolean excludes(Path path, String name, boolean isFolder) {
    String last = EntryPaths.nameOf(name);
    if (last.equals(".git")
        || last.equalsIgnoreCase(ConnectionsFile.NAME)
        || EntryPaths.isMacMetadata(name)) {
      return true;
    }
    Optional<Boolean> decision =
        files.stream()
            .flatMap(Optional::stream)
            .flatMap(file -> file.ignores(name, isFolder).stream())
            .findFirst();
    boolean isExcluded = decision.orElseGet(() -> isExcludedByDefault(path, last, isFolder));
    if (isExcluded) {
      (decision.isPresent() ? byFile : byDefault).add(isFolder ? name + "/" : name);
    }
    return isExcluded;
  }

  private static boolean isExcludedByDefault(Path path, String name, boolean isFolder) {
    return FOLDERS.contains(name)
        || (isFolder
            ? VIRTUAL_ENV_MARKERS.stream().anyMatch(marker -> Files.exists(path.resolve(marker)))
            : ENVIRONMENT_FILE.matcher(name).matches());
  }

  void report(Consumer<String> notes) {
    if (!byDefault.isEmpty()) {
      notes.accept(
          "Left out as environment files, virtual environments or caches: %s. To include one, add a line such as '!%s' to %s."
              .formatted(list(byDefault), byDefault.first(), IgnoreFile.NAME));
    }
    if (!byFile.isEmpty()) {
      notes.accept("Left out by %s: %s.".formatted(IgnoreFile.NAME, list(byFile)));
    }
  }

  private static String list(Set<String> paths) {
    return paths.stream().limit(MAX_LISTED_PATHS).collect(Collectors.joining(", "))
        + (paths.size() > MAX_LISTED_PATHS
            ? " and " + (paths.size() - MAX_LISTED_PATHS) + " more"
            : "");
  }
}
