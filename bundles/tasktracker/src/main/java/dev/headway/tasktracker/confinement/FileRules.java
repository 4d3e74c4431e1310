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
 * Which files a job can read and change. The rule for the nearest folder above a file decides, and
 * with none it can do both. A later rule for the same path replaces an earlier one.
 */
final class FileRules implements FileView {
  /** Linux follows no more in one path. */
  private static final int MOST_LINKS = 40;

  /** In lower case, these are the words of {@code confine.pl}. */
  enum Mode {
    HIDE,
    READ,
    WRITE
  }

  /** By paths with no link in them. A folder sorts before what it holds. */
  private final NavigableMap<Path, Mode> modes = new TreeMap<>();

  /**
   * The folders and links that lead to those paths. Replacing one would move a rule's name
   * elsewhere.
   */
  private final Set<Path> steps = new HashSet<>();

  /** As in {@link Wrapper#listed}. */
  private final Map<Path, Long> listed = new HashMap<>();

  void add(Mode mode, Path path) {
    modes.put(resolve(path, steps::add), mode);
  }

  /** Hides a folder, and shows again what it holds now and no rule hides. */
  void showOnlyPresentEntries(Path folder) {
    Mode mode = modeOf(folder);
    if (mode != Mode.HIDE) {
      noteListing(folder);
      for (Path entry : Folders.entries(folder).toList()) {
        if (Files.isSymbolicLink(entry)) {
          steps.add(entry);
        } else {
          modes.putIfAbsent(entry, mode);
        }
      }
      modes.put(folder, Mode.HIDE);
    }
  }

  private void noteListing(Path folder) {
    listed.put(folder, folder.toFile().lastModified());
  }

  /** Landlock allows one by one what is in the folders above a rule's path. */
  void noteListingsOfLandlock() {
    steps.stream().filter(step -> modeOf(step) != Mode.HIDE).forEach(this::noteListing);
    noteListing(Path.of("/"));
  }

  Map<Path, Long> listed() {
    return listed;
  }

  /** Where a path leads, even if nothing is there. */
  static Path resolve(Path path) {
    return resolve(path, step -> {});
  }

  private static Path resolve(Path path, Consumer<Path> steps) {
    Deque<Path> rest = new ArrayDeque<>();
    path.toAbsolutePath().forEach(rest::add);
    Path root = Path.of("/");
    Path reached = root;
    for (int links = 0; !rest.isEmpty(); ) {
      Path next = reached.resolve(rest.pop()).normalize();
      Optional<Path> target = links < MOST_LINKS ? targetOf(next) : Optional.empty();
      if (target.isPresent() || !rest.isEmpty()) {
        steps.accept(next);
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
   * As {@code confine.pl} takes them.
   *
   * @param coversMissing whether the mechanism can protect a path at which nothing is yet
   */
  List<String> words(boolean coversMissing) {
    NavigableMap<Path, String> words = new TreeMap<>();
    for (Path step : steps) {
      Mode around = modeOf(step.getParent());
      if (around == Mode.HIDE && Files.isSymbolicLink(step)) {
        words.put(step, "link");
      } else if (around == Mode.WRITE && canReplace(step)) {
        words.put(step, "pin");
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

  /** The folders in which Landlock lets no file be made, since they hold something protected. */
  List<Path> partlyProtectedFolders() {
    return steps.stream()
        .filter(step -> modeOf(step) == Mode.WRITE && Files.isWritable(step))
        .filter(step -> Files.isDirectory(step, LinkOption.NOFOLLOW_LINKS))
        .sorted()
        .toList();
  }

  /** The owner of a folder can make it writable. */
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
  public boolean shows(Path path) throws IOException {
    Path real = path.toRealPath();
    // The worker would see its own processes there.
    return modeOf(real) != Mode.HIDE && !real.startsWith("/proc");
  }

  @Override
  public InputStream open(Path file) throws IOException {
    Path real = file.toRealPath();
    if (modeOf(real) == Mode.HIDE || real.startsWith("/proc")) {
      throw new AccessDeniedException(file.toString(), null, "it is hidden from jobs");
    }
    // A job could swap a link into the path after the check, in any folder that it can change.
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
