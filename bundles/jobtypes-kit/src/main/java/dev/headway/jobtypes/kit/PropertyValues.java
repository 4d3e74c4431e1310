package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Parses the values of job properties in the ways that the job types share. */
public final class PropertyValues {
  private PropertyValues() {}

  /**
   * Splits text into arguments as a command is split, and also at line breaks, which a YAML block
   * scalar contains.
   */
  public static List<String> words(Optional<String> text) {
    return text.map(value -> CommandLine.split(value, " \n").arguments()).orElse(List.of());
  }

  /** Splits text at commas, strips the items and drops empty ones. */
  public static List<String> items(Optional<String> text) {
    return text.stream()
        .flatMap(value -> Arrays.stream(value.split(",")))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  public static boolean isTrue(Optional<String> text) {
    return text.filter(Boolean::parseBoolean).isPresent();
  }

  /**
   * Resolves the file that a property names against the working directory, and fails if it does not
   * exist.
   */
  public static Path file(TaskContext task, String key, String name) throws InvalidJobException {
    Path file = task.workingDirectory().resolve(name.strip().replace('\0', ' ')).normalize();
    if (!Files.isRegularFile(file)) {
      throw new InvalidJobException(
          "'%s' names %s, which is not a file%s."
              .formatted(
                  key,
                  name.strip(),
                  name.strip().startsWith("/") ? "" : " in the job's working directory"));
    }
    return file;
  }

  /**
   * Returns the jars directly in a folder, sorted by name, or an empty list if the folder does not
   * exist.
   */
  public static List<Path> jarsIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".jar") && Files.isRegularFile(file))
          .sorted()
          .toList();
    }
  }
}
