package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** What a worker keeps for one project. Confined jobs see that of their own project only. */
public record ProjectFolder(Path path) {
  private static final String ALL = "projects";

  /** The project is named as in a launch. */
  public static ProjectFolder of(Path worker, String project) {
    return new ProjectFolder(worker.resolve(ALL).resolve(project));
  }

  public static List<ProjectFolder> all(Path worker) {
    return Folders.entries(worker.resolve(ALL)).map(ProjectFolder::new).toList();
  }

  /** Its runs' directories. */
  public Path runs() {
    return path.resolve("runs");
  }

  /** The files of its confined attempts that they can only read. */
  public Path attempts() {
    return path.resolve("attempts");
  }

  /** The files that they write. */
  public Path shared() {
    return path.resolve("shared");
  }

  /** Other accounts can pass through to the runs' directories, if the worker's folder lets them. */
  public ProjectFolder create() throws IOException {
    for (Path folder : List.of(runs(), attempts(), shared())) {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    }
    for (Path folder : List.of(requireNonNull(path.getParent()), path, runs())) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
    }
    return this;
  }
}
