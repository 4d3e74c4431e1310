package dev.headway.tasktracker.files;

import dev.headway.core.worker.RunKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/**
 * Applies the difference between two project versions to a directory in which jobs have already
 * run. The files that jobs created are kept, and so are their changes to a file that is the same in
 * both versions. The update is idempotent. It never follows a symbolic link, because a job may have
 * pointed one anywhere.
 */
record VersionUpdate(RunDirectoryIndex index, RunKey run, IOConsumer<Path> eraser) {
  void apply(Path directory, Path older, Path newer) throws IOException {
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
        apply(target, old, fresh);
      } else if (isFolder(old)
          && isFolder(fresh)
          && !Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
        // A job has deleted this folder. Only the files that the new version changes in it are
        // restored.
        apply(index.parentOf(run).createDirectories(target, index.scratch(run)), old, fresh);
        if (namesIn(target).isEmpty()) {
          delete(target);
        }
      } else if (!areSame(old, fresh)) {
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
          delete(target);
        }
        index.parentOf(run).moveIn(fresh, target);
      }
    }
  }

  /**
   * Deletes the files that are unchanged from the older version, and the folders that are then
   * empty.
   */
  private void remove(Path target, Path old) throws IOException {
    if (isFolder(target) && isFolder(old)) {
      for (Path name : namesIn(old)) {
        remove(target.resolve(name), old.resolve(name));
      }
      if (namesIn(target).isEmpty()) {
        delete(target);
      }
    } else if (areSame(target, old)) {
      delete(target);
    }
  }

  private void delete(Path target) throws IOException {
    eraser.accept(index.parentOf(run).moveOut(target, index.scratch(run)));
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
