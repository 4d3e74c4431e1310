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
 * Where each run's directory is. The directory is in its project's folder, which the project's jobs
 * can change. This folder, which they cannot, has a link to it and the notes about it. Release
 * 0.1.0 had the directory itself in the link's place.
 */
public final class RunIndex {
  /** What can be noted about a directory. */
  enum Note {
    /** For a run that has moved to a newer version, the archive that it now holds. */
    ARCHIVE,
    /** All that its finished jobs wrote is on the disk. */
    SYNCED,
    /** Why it is gone. */
    MISSING;

    String suffix() {
      return "." + name().toLowerCase(Locale.ROOT);
    }
  }

  private final Path worker;
  private final Path folder;

  public RunIndex(Path worker) throws IOException {
    this.worker = worker;
    this.folder = Files.createDirectories(worker.resolve("runs"));
  }

  Path folder() {
    return folder;
  }

  List<RunKey> runs() {
    return Folders.names(folder).stream().flatMap(name -> RunKey.parse(name).stream()).toList();
  }

  /** For the worker's start: restores lost links, and returns what belongs to no run. */
  List<Path> strays() throws IOException {
    List<Path> strays = new ArrayList<>();
    for (ProjectFolder project : ProjectFolder.all(worker)) {
      for (String name : Folders.names(project.runs())) {
        Optional<RunKey> run = RunKey.parse(name);
        if (run.isEmpty()) {
          strays.add(project.runs().resolve(name));
        } else if (!Files.exists(entry(run.get()), LinkOption.NOFOLLOW_LINKS)) {
          link(run.get(), project.runs().resolve(name));
        }
      }
    }
    Folders.names(folder).stream()
        .filter(name -> RunKey.parse(name).isEmpty())
        .filter(name -> Stream.of(Note.values()).noneMatch(note -> name.endsWith(note.suffix())))
        .forEach(name -> strays.add(folder.resolve(name)));
    return strays;
  }

  /** It may not exist. */
  Path directory(RunKey run) {
    try {
      return folder.resolve(Files.readSymbolicLink(entry(run))).normalize();
    } catch (IOException noLink) {
      return entry(run);
    }
  }

  /** A link that a job has put in its place does not count. */
  boolean hasDirectory(RunKey run) {
    return Files.isDirectory(directory(run), LinkOption.NOFOLLOW_LINKS);
  }

  /** For reaching into the directory. */
  UntrustedFolder parentOf(RunKey run) {
    return new UntrustedFolder(requireNonNull(directory(run).getParent()));
  }

  /** Gives the run its place in its project's folder, and returns it. */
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
   * Moves the directory out of its place, so that what a crash leaves is not taken for a whole one.
   */
  Optional<Path> setAside(RunKey run) {
    Path aside = scratch(run);
    return directory(run).toFile().renameTo(aside.toFile()) ? Optional.of(aside) : Optional.empty();
  }

  /** For a run whose directory has gone. */
  void remove(RunKey run) {
    Stream.concat(Stream.of(Note.values()).map(note -> fileOf(run, note)), Stream.of(entry(run)))
        .map(Path::toFile)
        .forEach(File::delete);
  }

  Path fileOf(RunKey run, Note note) {
    return folder.resolve(run + note.suffix());
  }

  Optional<String> read(RunKey run, Note note) throws IOException {
    return Files.exists(fileOf(run, note))
        ? Optional.of(Files.readString(fileOf(run, note)))
        : Optional.empty();
  }

  void write(RunKey run, Note note, String text) throws IOException {
    Files.move(
        Files.writeString(scratch(run), text), fileOf(run, note), StandardCopyOption.ATOMIC_MOVE);
  }

  /** A free name where no job can reach. What has it at the next start is deleted. */
  Path scratch(RunKey run) {
    return folder.resolve(
        run + ".scratch-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  private Path entry(RunKey run) {
    return folder.resolve(run.toString());
  }
}
