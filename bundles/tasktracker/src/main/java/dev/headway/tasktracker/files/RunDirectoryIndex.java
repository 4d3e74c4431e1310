package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNull;

import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.Folders;
import dev.headway.tasktracker.os.UntrustedFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Records where each run's directory is. The directory itself is in its project's folder, which the
 * project's jobs can change. The index is a folder that they cannot change, with a symbolic link to
 * each directory and marker files about it. Release 0.1.0 kept the directory itself where the link
 * is now.
 */
public final class RunDirectoryIndex {
  /**
   * The kinds of marker file for a run's directory. The name in lower case is the file's suffix.
   */
  enum MarkerFile {
    /**
     * For a run that has moved to a newer version, the hash of the archive that the directory now
     * holds.
     */
    ARCHIVE,
    /** Everything that the run's finished jobs wrote has been synced to disk. */
    SYNCED,
    /** The directory is gone. The file holds the reason. */
    MISSING;

    String suffix() {
      return "." + name().toLowerCase(Locale.ROOT);
    }
  }

  private final Path worker;
  private final Path folder;

  public RunDirectoryIndex(Path worker) throws IOException {
    this.worker = worker;
    this.folder = Files.createDirectories(worker.resolve("runs"));
  }

  Path folder() {
    return folder;
  }

  List<RunKey> runs() {
    return Folders.names(folder).stream().flatMap(name -> RunKey.parse(name).stream()).toList();
  }

  /**
   * Restores missing links, and returns the files and folders that belong to no run. It is called
   * when the worker starts.
   */
  List<Path> findOrphans() throws IOException {
    List<Path> orphans = new ArrayList<>();
    for (ProjectFolder project : ProjectFolder.all(worker)) {
      for (String name : Folders.names(project.runs())) {
        Optional<RunKey> run = RunKey.parse(name);
        if (run.isEmpty()) {
          orphans.add(project.runs().resolve(name));
        } else if (!Files.exists(entry(run.get()), LinkOption.NOFOLLOW_LINKS)) {
          link(run.get(), project.runs().resolve(name));
        }
      }
    }
    Folders.names(folder).stream()
        .filter(name -> RunKey.parse(name).isEmpty())
        .filter(
            name ->
                Stream.of(MarkerFile.values()).noneMatch(marker -> name.endsWith(marker.suffix())))
        .forEach(name -> orphans.add(folder.resolve(name)));
    return orphans;
  }

  /** Returns the path of a run's directory, which may not exist. */
  Path directory(RunKey run) {
    try {
      return folder.resolve(Files.readSymbolicLink(entry(run))).normalize();
    } catch (IOException noLink) {
      return entry(run);
    }
  }

  /**
   * Returns whether the run's directory exists. A symbolic link that a job has put in its place
   * does not count.
   */
  boolean hasDirectory(RunKey run) {
    return Files.isDirectory(directory(run), LinkOption.NOFOLLOW_LINKS);
  }

  /**
   * Returns the parent of the run's directory, through which the directory's files can be accessed
   * without following links.
   */
  UntrustedFolder parentOf(RunKey run) {
    return new UntrustedFolder(requireNonNull(directory(run).getParent()));
  }

  /**
   * Links the run to a path in its project's folder, and returns that path. A directory of release
   * 0.1.0 is moved there.
   */
  Path assign(RunKey run, String project) throws IOException {
    Path directory = ProjectFolder.of(worker, project).create().runs().resolve(run.toString());
    if (!directory(run).equals(directory)) {
      if (Files.isDirectory(entry(run), LinkOption.NOFOLLOW_LINKS)) {
        Files.move(entry(run), directory, StandardCopyOption.ATOMIC_MOVE);
      }
      Files.deleteIfExists(entry(run));
      link(run, directory);
    }
    return directory;
  }

  private void link(RunKey run, Path directory) throws IOException {
    Files.createSymbolicLink(entry(run), folder.relativize(directory));
  }

  /**
   * Moves the run's directory to a temporary name before it is deleted, so that a half-deleted
   * directory is never mistaken for a complete one after a crash.
   */
  Optional<Path> moveAside(RunKey run) {
    Path aside = scratch(run);
    return directory(run).toFile().renameTo(aside.toFile()) ? Optional.of(aside) : Optional.empty();
  }

  /** Deletes the link and the marker files of a run whose directory is gone. */
  void remove(RunKey run) {
    Stream.concat(
            Stream.of(MarkerFile.values()).map(marker -> fileOf(run, marker)),
            Stream.of(entry(run)))
        .map(Path::toFile)
        .forEach(File::delete);
  }

  Path fileOf(RunKey run, MarkerFile marker) {
    return folder.resolve(run + marker.suffix());
  }

  Optional<String> read(RunKey run, MarkerFile marker) throws IOException {
    return Files.exists(fileOf(run, marker))
        ? Optional.of(Files.readString(fileOf(run, marker)))
        : Optional.empty();
  }

  void write(RunKey run, MarkerFile marker, String text) throws IOException {
    Files.move(
        Files.writeString(scratch(run), text), fileOf(run, marker), StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Returns an unused path that no job can access. Anything left there is deleted at the worker's
   * next start.
   */
  Path scratch(RunKey run) {
    return folder.resolve(
        run + ".scratch-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  private Path entry(RunKey run) {
    return folder.resolve(run.toString());
  }
}
