package dev.headway.tasktracker.types;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Detects changes to the files in the home's {@code jobtypes} folder. It compares directory
 * listings, because the kernel's change notifications do not work on network file systems.
 */
final class DropFolder {
  private record Stamp(long size, FileTime modified, @Nullable Object identity) {}

  /**
   * The result of one scan.
   *
   * @param arrived the jars that are new or changed, and have stopped changing
   * @param jars the names of all the jars. It is empty while any file is changing, because a jar
   *     that is missing then may be about to be replaced
   * @param settingsChanged whether a properties file was added, removed or changed
   */
  record Changes(List<Path> arrived, Optional<Set<String>> jars, boolean settingsChanged) {}

  private final Path folder;
  private final Map<Path, Stamp> reported = new HashMap<>();
  private @Nullable Map<Path, Stamp> previous;

  DropFolder(Path folder) {
    this.folder = folder;
  }

  /**
   * Scans the folder. The first scan reports every file immediately, without waiting for it to be
   * stable.
   */
  Changes scan() throws IOException {
    Map<Path, Stamp> now = list();
    Map<Path, Stamp> before = requireNonNullElse(previous, now);
    previous = now;
    List<Path> changed = new ArrayList<>();
    now.forEach(
        (file, stamp) -> {
          if (stamp.equals(before.get(file)) && !stamp.equals(reported.put(file, stamp))) {
            changed.add(file);
          }
        });
    boolean isStill = now.equals(before);
    boolean anyLeft = isStill && reported.keySet().retainAll(now.keySet());
    Set<String> jars =
        now.keySet().stream()
            .filter(DropFolder::isJar)
            .map(DropFolder::name)
            .collect(Collectors.toSet());
    return new Changes(
        changed.stream().filter(DropFolder::isJar).toList(),
        isStill ? Optional.of(jars) : Optional.empty(),
        anyLeft || !changed.stream().allMatch(DropFolder::isJar));
  }

  /** Makes the next scan report a jar again. */
  void forget(Path jar) {
    reported.remove(jar);
  }

  /** Makes the next scan report every jar again. */
  void forgetJars() {
    reported.keySet().removeIf(DropFolder::isJar);
  }

  private Map<Path, Stamp> list() throws IOException {
    Map<Path, Stamp> stamps = new TreeMap<>();
    if (Files.isDirectory(folder)) {
      // Names that start with a dot are the temporary files of editors, rsync and macOS.
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "[!.]*")) {
        for (Path entry : entries) {
          if (Files.isDirectory(entry)) {
            stamp(entry.resolve(SiteTypeSettings.PRIVATE), stamps);
            stamp(entry.resolve(SiteTypeSettings.DEFAULTS), stamps);
          } else if (isJar(entry) || name(entry).endsWith(".properties")) {
            stamp(entry, stamps);
          }
        }
      }
    }
    return stamps;
  }

  private static void stamp(Path file, Map<Path, Stamp> stamps) throws IOException {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      stamps.put(
          file, new Stamp(attributes.size(), attributes.lastModifiedTime(), attributes.fileKey()));
    } catch (NoSuchFileException | AccessDeniedException e) {
      // The file is optional, has just been removed, or is in a folder that the worker cannot read.
    }
  }

  private static boolean isJar(Path file) {
    return name(file).toLowerCase(Locale.ROOT).endsWith(".jar");
  }

  static String name(Path file) {
    return String.valueOf(file.getFileName());
  }
}
