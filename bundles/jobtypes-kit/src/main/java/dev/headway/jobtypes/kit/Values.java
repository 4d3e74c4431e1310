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

/** The ways in which job types read a property's text. */
public final class Values {
  private Values() {}

  /** Split as a command is, and at line ends too, which a YAML block leaves between them. */
  public static List<String> words(Optional<String> text) {
    return text.map(value -> CommandLine.split(value, " \n").arguments()).orElse(List.of());
  }

  /** Split at commas, without the spaces around them. */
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

  /** The file that a property names, from the working directory. It must exist by now. */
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

  /** The jars directly in a folder, by name; none if there is no such folder. */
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
