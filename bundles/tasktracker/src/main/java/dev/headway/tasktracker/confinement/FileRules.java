package dev.headway.tasktracker.confinement;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.io.Folders;
import dev.headway.tasktracker.launch.FileView;
import dev.headway.tasktracker.os.UntrustedFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rules for which files a job can read and write. A file follows the rule for its own path or
 * its nearest ancestor, and is readable and writable if there is none. A later rule for the same
 * path replaces an earlier one.
 */
final class FileRules implements FileView {
  /** The number of symbolic links that Linux follows in one path. */
  private static final int MAX_LINKS = 40;

  /** The access to a path. In lower case, these names are the rule kinds of {@code confine.pl}. */
  enum Mode {
    HIDE,
    READ,
    WRITE
  }

  /** The rules, by paths that contain no symbolic links. A folder sorts before its contents. */
  private final NavigableMap<Path, Mode> modes = new TreeMap<>();

  /**
   * The folders and symbolic links that lead to the rules' paths. A job must not replace one,
   * because the path of a rule would then lead somewhere else.
   */
  private final Set<Path> ancestors = new HashSet<>();

  /** See {@link CommandPrefix#listedFolders}. */
  private final Map<Path, Long> listedFolders = new HashMap<>();

  void add(Mode mode, Path path) {
    modes.put(resolve(path, ancestors::add), mode);
  }

  /**
   * Hides a folder, and then exposes each of its current entries that no rule hides. Entries that
   * are created later stay hidden.
   */
  void showOnlyPresentEntries(Path folder) {
    Mode mode = modeOf(folder);
    if (mode != Mode.HIDE) {
      recordListing(folder);
      for (Path entry : Folders.entries(folder).toList()) {
        if (Files.isSymbolicLink(entry)) {
          ancestors.add(entry);
        } else {
          modes.putIfAbsent(entry, mode);
        }
      }
      modes.put(folder, Mode.HIDE);
    }
  }

  private void recordListing(Path folder) {
    listedFolders.put(folder, folder.toFile().lastModified());
  }

  /**
   * Records the folders that Landlock lists. It can only allow whole trees, so it allows each entry
   * of the folders above a rule's path separately.
   */
  void recordLandlockListings() {
    ancestors.stream()
        .filter(ancestor -> modeOf(ancestor) != Mode.HIDE)
        .forEach(this::recordListing);
    recordListing(Path.of("/"));
  }

  Map<Path, Long> listedFolders() {
    return listedFolders;
  }

  /** Resolves the symbolic links in a path. The path need not exist. */
  static Path resolve(Path path) {
    return resolve(path, ancestor -> {});
  }

  private static Path resolve(Path path, Consumer<Path> ancestors) {
    Deque<Path> rest = new ArrayDeque<>();
    path.toAbsolutePath().forEach(rest::add);
    Path root = Path.of("/");
    Path reached = root;
    for (int links = 0; !rest.isEmpty(); ) {
      Path next = reached.resolve(rest.pop()).normalize();
      Optional<Path> target = links < MAX_LINKS ? targetOf(next) : Optional.empty();
      if (target.isPresent() || !rest.isEmpty()) {
        ancestors.accept(next);
      }
      if (target.isEmpty()) {
        reached = next;
      } else {
        links++;
        reached = target.get().isAbsolute() ? root : reached;
        for (int i = target.get().getNameCount() - 1; i >= 0; i--) {
          rest.push(target.get().getName(i));
        }
      }
    }
    return reached;
  }

  private static Optional<Path> targetOf(Path link) {
    try {
      return Optional.of(Files.readSymbolicLink(link));
    } catch (IOException noLink) {
      return Optional.empty();
    }
  }

  private Mode modeOf(@Nullable Path path) {
    return path == null
        ? Mode.WRITE
        : modes.containsKey(path) ? modes.get(path) : modeOf(path.getParent());
  }

  /**
   * Returns the rules as arguments for {@code confine.pl}.
   *
   * @param coversMissing whether the mechanism can protect a path that does not exist yet
   */
  List<String> toArguments(boolean coversMissing) {
    NavigableMap<Path, String> words = new TreeMap<>();
    for (Path ancestor : ancestors) {
      Mode around = modeOf(ancestor.getParent());
      if (around == Mode.HIDE && Files.isSymbolicLink(ancestor)) {
        words.put(ancestor, "link");
      } else if (around == Mode.WRITE && canReplace(ancestor)) {
        words.put(ancestor, "pin");
      }
    }
    modes.forEach(
        (path, mode) -> {
          if (mode != modeOf(path.getParent()) && (coversMissing || Files.exists(path))) {
            words.put(path, mode.name().toLowerCase(Locale.ROOT));
          }
        });
    return words.entrySet().stream().map(word -> word.getValue() + "=" + word.getKey()).toList();
  }

  /**
   * Returns the writable folders in which Landlock prevents new files, because they contain a
   * protected path.
   */
  List<Path> partlyProtectedFolders() {
    return ancestors.stream()
        .filter(ancestor -> modeOf(ancestor) == Mode.WRITE && Files.isWritable(ancestor))
        .filter(ancestor -> Files.isDirectory(ancestor, LinkOption.NOFOLLOW_LINKS))
        .sorted()
        .toList();
  }

  /**
   * Returns whether a job could replace the entry. That includes a read-only parent which the
   * account owns, because the owner can make it writable.
   */
  private static boolean canReplace(Path entry) {
    Path parent = entry.getParent();
    try {
      return parent != null
          && Files.exists(entry, LinkOption.NOFOLLOW_LINKS)
          && (Files.isWritable(parent)
              || Files.getOwner(parent).equals(Files.getOwner(Path.of("/proc/self"))));
    } catch (IOException e) {
      return true;
    }
  }

  @Override
  public boolean isVisible(Path path) throws IOException {
    Path real = path.toRealPath();
    // /proc is excluded, because the worker would see its own processes there, not the job's.
    return modeOf(real) != Mode.HIDE && !real.startsWith("/proc");
  }

  @Override
  public InputStream open(Path file) throws IOException {
    Path real = file.toRealPath();
    if (modeOf(real) == Mode.HIDE || real.startsWith("/proc")) {
      throw new AccessDeniedException(file.toString(), null, "it is hidden from jobs");
    }
    // After the check above, a job could insert a link into the path in any folder that it can
    // change. From the first such folder on, links are therefore not followed.
    Path root = requireNonNull(real.getRoot());
    for (int i = 0;
        i < real.getNameCount() - 1 && !canReplace(root.resolve(real.getName(i)));
        i++) {
      root = root.resolve(real.getName(i));
    }
    return Files.isReadable(root)
        ? Channels.newInputStream(new UntrustedFolder(root).open(real))
        : Files.newInputStream(real, LinkOption.NOFOLLOW_LINKS);
  }
}
