package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Parses the values of job properties in the ways that the job types share. */
public final class PropertyValues {
  private static final int MAX_SCRIPT_MEGABYTES = 16;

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

  /** Parses a value that must be true or false, in any case. */
  public static boolean flag(String key, String text) throws InvalidJobException {
    if (!text.matches("(?i)true|false")) {
      throw new InvalidJobException("'%s' is '%s'. Write true or false.".formatted(key, text));
    }
    return Boolean.parseBoolean(text);
  }

  /**
   * Returns the values of {@code param.K} by K. Azkaban's {@code param.override.K} is not among
   * them.
   */
  public static SortedMap<String, String> parameters(TaskContext task) {
    SortedMap<String, String> parameters = task.propertiesUnder("param.");
    parameters.keySet().removeIf(key -> key.startsWith("override."));
    return parameters;
  }

  /**
   * Resolves the file of an SQL script, and refuses one that is too large for a runner, which reads
   * it whole into a small heap.
   */
  public static Path script(TaskContext task, String key, String name)
      throws InvalidJobException, IOException {
    Path file = file(task, key, name);
    if (Files.size(file) > MAX_SCRIPT_MEGABYTES << 20) {
      throw new InvalidJobException(
          "%s is larger than the %d MB that a script may be. Load data from a file of its own."
              .formatted(name, MAX_SCRIPT_MEGABYTES));
    }
    return file;
  }
}
