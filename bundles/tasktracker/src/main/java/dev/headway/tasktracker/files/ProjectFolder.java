package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * The folder in which a worker keeps the files of one project. Confined jobs can see only the
 * folder of their own project.
 */
public record ProjectFolder(Path path) {
  private static final String ALL = "projects";

  /** Returns a project's folder. {@code project} is the value in a launch action. */
  public static ProjectFolder of(Path worker, String project) {
    return new ProjectFolder(worker.resolve(ALL).resolve(project));
  }

  public static List<ProjectFolder> all(Path worker) {
    return Folders.entries(worker.resolve(ALL)).map(ProjectFolder::new).toList();
  }

  /** Returns the folder that contains the directories of the project's runs. */
  public Path runs() {
    return path.resolve("runs");
  }

  /**
   * Returns the folder for the files that the project's confined attempts can read but not write.
   */
  public Path attempts() {
    return path.resolve("attempts");
  }

  /** Returns the folder for the files that the project's confined attempts write. */
  public Path shared() {
    return path.resolve("shared");
  }

  /** Returns the folder that contains the caches of job types. Only the worker can change it. */
  Path caches() {
    return path.resolve("caches");
  }

  /** Returns the folder for the caches of the confined jobs that run as the worker's account. */
  public Path confinedCaches() {
    return caches().resolve("confined");
  }

  /**
   * Creates the folders. Other accounts may traverse them to reach the runs' directories and their
   * caches, if the worker's folder allows that too.
   */
  public ProjectFolder create() throws IOException {
    for (Path folder : List.of(runs(), attempts(), shared(), confinedCaches())) {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    }
    for (Path folder : List.of(requireNonNull(path.getParent()), path, runs(), caches())) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
    }
    return this;
  }
}
