package dev.headway.cli.resume;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.Settings;
import dev.headway.internal.io.Folders;
import dev.headway.internal.project.ProjectFile;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.settings.WorkerSettings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The directory of a local run. Only what its jobs have changed is saved, so that the rest can come
 * from the project as it is at the next run. No symbolic link is ever followed, because a job can
 * point one anywhere.
 */
final class RunDirectory {

  private static final int MAX_FILES = 200_000;

  /** Longer than the step in which a Linux file system advances a file's time. */
  private static final long TIMESTAMP_STEP_MILLIS = 12;

  private enum Kind {
    FILE,
    FOLDER,
    LINK,
    UNREADABLE
  }

  private record Stamp(
      Kind kind, long size, @Nullable FileTime modified, Set<PosixFilePermission> permissions) {}

  private final Path root;
  private final Map<String, String> fingerprints = new HashMap<>();
  private final SortedMap<String, Stamp> pristine;

  /** Records the state of a directory that holds nothing but the project's files. */
  RunDirectory(Path root, List<ProjectFile> files) throws IOException {
    this.root = root;
    files.forEach(file -> fingerprints.put(file.path(), file.size() + ":" + file.checksum()));
    this.pristine = list(root);
    // A job's change must not get the same time as the file's creation.
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(TIMESTAMP_STEP_MILLIS));
  }

  /** Returns the entries below a folder by path. A folder sorts before its contents. */
  private static SortedMap<String, Stamp> list(Path folder) throws IOException {
    SortedMap<String, Stamp> entries = new TreeMap<>();
    Deque<Path> unlisted = new ArrayDeque<>(List.of(folder));
    while (!unlisted.isEmpty()) {
      Path next = unlisted.pop();
      try (DirectoryStream<Path> children = Files.newDirectoryStream(next)) {
        for (Path child : children) {
          PosixFileAttributes found =
              Files.readAttributes(child, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
          String path = folder.relativize(child).toString();
          if (found.isDirectory()) {
            entries.put(path, new Stamp(Kind.FOLDER, 0, null, Set.of()));
            unlisted.push(child);
          } else if (!found.isOther()) {
            entries.put(
                path,
                new Stamp(
                    found.isSymbolicLink() ? Kind.LINK : Kind.FILE,
                    found.size(),
                    found.lastModifiedTime(),
                    found.permissions()));
          }
        }
      } catch (AccessDeniedException denied) {
        entries.put(
            folder.relativize(next).toString(), new Stamp(Kind.UNREADABLE, 0, null, Set.of()));
      }
    }
    return entries;
  }

  /** Repeats the saved changes, except in a file that the project itself has changed since. */
  void restore(SavedRun.FileChanges changes, Path saved) throws IOException {
    for (String path : changes.deleted()) {
      if (pristine.containsKey(path)
          && isAsItWas(path, changes)
          && isInRealFolder(path)
          && (!isFolder(root.resolve(path)) || Folders.names(root.resolve(path)).isEmpty())) {
        Files.delete(root.resolve(path));
      }
    }
    for (Map.Entry<String, Stamp> entry : list(saved).entrySet()) {
      String path = entry.getKey();
      Path target = root.resolve(path);
      if (!isAsItWas(path, changes) || !isInRealFolder(path) || isFolder(target)) {
        continue;
      }
      Files.deleteIfExists(target);
      if (entry.getValue().kind() == Kind.FOLDER) {
        Files.createDirectory(target);
      } else {
        Files.copy(
            saved.resolve(path),
            target,
            LinkOption.NOFOLLOW_LINKS,
            StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  private boolean isAsItWas(String path, SavedRun.FileChanges changes) {
    return Objects.equals(fingerprints.get(path), changes.originals().get(path));
  }

  private boolean isInRealFolder(String path) {
    return Stream.iterate(
            root.resolve(path).getParent(), folder -> !root.equals(folder), Path::getParent)
        .allMatch(RunDirectory::isFolder);
  }

  private static boolean isFolder(Path path) {
    return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
  }

  /**
   * Puts what the jobs have made or changed into a new folder.
   *
   * @param isKept whether the directory must stay whole, so that its files cannot be moved
   */
  SavedRun.FileChanges save(Path target, SecretScanner secrets, long maxBytes, boolean isKept)
      throws IOException {
    Files.createDirectory(target);
    if (!isFolder(root)) {
      return omitted("The run's directory was gone when the run ended.");
    }
    SortedMap<String, Stamp> present = list(root);
    SortedMap<String, Stamp> changed = new TreeMap<>(present);
    changed.entrySet().removeIf(entry -> entry.getValue().equals(pristine.get(entry.getKey())));
    long bytes = changed.values().stream().mapToLong(Stamp::size).sum();
    if (bytes > maxBytes || changed.size() > MAX_FILES) {
      return omitted(
          String.format(
              Locale.ROOT,
              "The jobs' files were not saved, because they are more than %,d or larger than the %s of the setting %s.",
              MAX_FILES,
              Settings.formatSize(maxBytes),
              WorkerSettings.SAVED_RUNS_SIZE.key()));
    }
    List<String> leftOut = new ArrayList<>();
    for (Map.Entry<String, Stamp> entry : changed.entrySet()) {
      if (!saveEntry(entry.getKey(), entry.getValue(), target, secrets, isKept)) {
        leftOut.add(
            secrets.isInText(entry.getKey()) ? Masks.MASK : TextFormat.printable(entry.getKey()));
      }
    }
    List<String> deleted =
        pristine.keySet().stream()
            .filter(
                path ->
                    !present.containsKey(path)
                        || present.get(path).kind() != requireNonNull(pristine.get(path)).kind())
            .sorted(Comparator.reverseOrder())
            .toList();
    Map<String, String> originals = new HashMap<>(fingerprints);
    originals.keySet().removeIf(path -> present.containsKey(path) && !changed.containsKey(path));
    return new SavedRun.FileChanges(
        originals,
        deleted,
        bytes,
        leftOut.isEmpty()
            ? null
            : "These files were not saved, because they hold a secret or cannot be read: %s."
                .formatted(TextFormat.list(leftOut)));
  }

  private static SavedRun.FileChanges omitted(String reason) {
    return new SavedRun.FileChanges(Map.of(), List.of(), 0, reason);
  }

  private boolean saveEntry(
      String path, Stamp stamp, Path folder, SecretScanner secrets, boolean isKept)
      throws IOException {
    Path source = root.resolve(path);
    Path target = folder.resolve(path);
    if (stamp.kind() == Kind.UNREADABLE
        || secrets.isInText(path)
        || (stamp.kind() == Kind.FILE && !Files.isReadable(source))) {
      return false;
    }
    if (stamp.kind() == Kind.FOLDER) {
      Files.createDirectories(target);
      return true;
    }
    if (secrets.isInFile(source)) {
      return false;
    }
    Files.createDirectories(requireNonNull(target.getParent()));
    // A file with another name may be outside the directory, where it can still change.
    if (isKept
        || !Files.isWritable(requireNonNull(source.getParent()))
        || !Files.getAttribute(source, "unix:nlink", LinkOption.NOFOLLOW_LINKS).equals(1)) {
      Files.copy(source, target, LinkOption.NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
    } else {
      Files.move(source, target);
    }
    return true;
  }
}
