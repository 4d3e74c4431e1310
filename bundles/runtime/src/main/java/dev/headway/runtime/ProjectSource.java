package dev.headway.runtime;

import dev.headway.core.RefusedException;
import dev.headway.internal.project.ProjectReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A project as a command line names it: a directory or a zip. */
public record ProjectSource(Path path) {
  /**
   * Returns the project's zip. A directory is zipped into the scratch folder, and the notes say
   * what was excluded.
   */
  public Path archive(ProjectReader reader, Path scratch, Consumer<String> notes)
      throws IOException {
    if (!Files.exists(path)) {
      throw RefusedException.notFound("There is no directory or zip at %s.".formatted(path));
    }
    if (!Files.isDirectory(path)) {
      if (path.toString().matches(".*\\.(job|flow|project)")) {
        throw RefusedException.invalid(
            "%s is one file of a project. Give the directory that holds it.".formatted(path));
      }
      return path;
    }
    Path archive = scratch.resolve("project.zip");
    reader.pack(path, archive, notes);
    return archive;
  }

  /** Derives a valid project name from the file's name. */
  public String projectName() {
    String name =
        String.valueOf(path.toAbsolutePath().normalize().getFileName())
            .replaceFirst("(?i)\\.zip$", "")
            .replaceAll("[^\\w-]", "_")
            .replaceFirst("^[^a-zA-Z]+", "");
    return name.isEmpty() ? "project" : name.substring(0, Math.min(name.length(), 128));
  }
}
