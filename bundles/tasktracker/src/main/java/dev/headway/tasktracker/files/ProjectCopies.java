package dev.headway.tasktracker.files;

import dev.headway.core.project.Dependency;
import dev.headway.core.project.ProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/** Writes a project's files into a directory, and replaces them with those of another version. */
record ProjectCopies(ProjectCache cache, ProjectReader reader) {

  /** The directory must not exist. */
  void unpack(String archiveHash, Path directory) throws IOException {
    Files.createDirectory(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    cache.with(archiveHash, archive -> reader.unpack(archive, directory));
    for (Dependency jar : reader.dependencies(directory)) {
      Path target = directory.resolve(jar.path());
      Files.createDirectories(target.getParent());
      cache.with(jar.sha1(), file -> Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING));
    }
  }

  /**
   * Applies the difference between two versions to a directory that jobs have worked in. What jobs
   * made stays, and so do their changes to a file that is the same in both versions. Doing it twice
   * is the same as doing it once. No link is followed, since a job may have pointed one anywhere.
   */
  static void update(Path directory, Path older, Path newer, IOConsumer<Path> eraser)
      throws IOException {
    for (Path name : namesIn(older)) {
      if (!Files.exists(newer.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
        remove(directory.resolve(name), older.resolve(name));
      }
    }
    for (Path name : namesIn(newer)) {
      Path target = directory.resolve(name);
      Path old = older.resolve(name);
      Path fresh = newer.resolve(name);
      if (isFolder(target) && isFolder(fresh)) {
        update(target, old, fresh, eraser);
      } else if (isFolder(old)
          && isFolder(fresh)
          && !Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
        // A job has deleted the folder, and only what the new version changes in it comes back.
        update(Files.createDirectory(target), old, fresh, eraser);
        if (namesIn(target).isEmpty()) {
          Files.delete(target);
        }
      } else if (!areSame(old, fresh)) {
        if (isFolder(target)) {
          eraser.accept(target);
        }
        Files.deleteIfExists(target);
        Files.move(fresh, target);
      }
    }
  }

  /** Takes away what is still as the older version had it. */
  private static void remove(Path target, Path old) throws IOException {
    if (isFolder(target) && isFolder(old)) {
      for (Path name : namesIn(old)) {
        remove(target.resolve(name), old.resolve(name));
      }
      if (namesIn(target).isEmpty()) {
        Files.delete(target);
      }
    } else if (areSame(target, old)) {
      Files.delete(target);
    }
  }

  private static boolean areSame(Path first, Path second) throws IOException {
    if (Files.isSymbolicLink(first) && Files.isSymbolicLink(second)) {
      return Files.readSymbolicLink(first).equals(Files.readSymbolicLink(second));
    }
    return Files.isRegularFile(first, LinkOption.NOFOLLOW_LINKS)
        && Files.isRegularFile(second, LinkOption.NOFOLLOW_LINKS)
        && Files.isExecutable(first) == Files.isExecutable(second)
        && Files.mismatch(first, second) < 0;
  }

  private static boolean isFolder(Path path) {
    return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
  }

  private static List<Path> namesIn(Path folder) throws IOException {
    if (!isFolder(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(folder::relativize).toList();
    }
  }
}
