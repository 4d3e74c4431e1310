package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/**
 * The jar or Python file that a job submits.
 *
 * @param arguments the end of the {@code spark-submit} command line: the class, the file and the
 *     job's parameters
 */
record SparkApplication(List<String> arguments, boolean isPython) {
  static final String KEY = "execution-jar";
  static final String CLASS = "class";

  private static final Pattern EXTENSION = Pattern.compile("\\.(?:jar|py)$");

  static SparkApplication of(TaskContext task) throws InvalidJobException, IOException {
    String name = task.required(KEY).strip();
    String location = name;
    if (!SparkFileUris.isUri(name)) {
      Path file = find(task, name);
      if (!file.toString().endsWith(".py")) {
        checkJar(task, file);
      }
      location = SparkFileUris.uri(KEY, file);
    }
    boolean isPython = location.endsWith(".py");
    List<String> arguments = new ArrayList<>();
    if (!isPython) {
      task.property(CLASS).ifPresent(main -> arguments.addAll(List.of("--class", main)));
    }
    arguments.add(location);
    arguments.addAll(PropertyValues.words(task.property("params")));
    return new SparkApplication(arguments, isPython);
  }

  /**
   * Finds the application's file. The name may be only a prefix of the file's name, so that a flow
   * need not include the jar's version.
   */
  private static Path find(TaskContext task, String name) throws InvalidJobException, IOException {
    Path exact = SparkFileUris.resolve(task, name);
    if (Files.isRegularFile(exact)) {
      return exact;
    }
    // A name that ends in .py must match exactly. Python files have no version in their names, and
    // load_test.py must not run in place of a missing load.py.
    if (name.endsWith(".py")) {
      return PropertyValues.file(task, KEY, name);
    }
    Path folder = exact.getParent();
    List<Path> matches = List.of();
    if (folder != null && Files.isDirectory(folder)) {
      String start = EXTENSION.matcher(exact.toString()).replaceFirst("");
      try (Stream<Path> files = Files.list(folder)) {
        matches =
            files
                .filter(
                    file ->
                        file.toString().startsWith(start)
                            && EXTENSION.matcher(file.toString()).find())
                .filter(file -> !name.endsWith(".jar") || file.toString().endsWith(".jar"))
                .filter(Files::isRegularFile)
                .sorted()
                .toList();
      }
    }
    if (matches.isEmpty()) {
      throw new InvalidJobException(
          "'%s' names %s, but no jar or Python file has that name, or one that starts like it."
              .formatted(KEY, name));
    }
    if (matches.size() > 1) {
      throw new InvalidJobException(
          "'%s' names %s, which could be any of %s. Give the whole name."
              .formatted(
                  KEY,
                  name,
                  matches.stream()
                      .map(file -> file.getFileName().toString())
                      .collect(Collectors.joining(", "))));
    }
    return matches.get(0);
  }

  private static void checkJar(TaskContext task, Path file)
      throws InvalidJobException, IOException {
    // An R file is not a jar, but Spark can run it if the site's installation has SparkR.
    if (file.toString().toLowerCase(Locale.ROOT).endsWith(".r")) {
      return;
    }
    try (JarFile jar = new JarFile(file.toFile())) {
      Manifest manifest = jar.getManifest();
      if (task.property(CLASS).isEmpty()
          && (manifest == null || manifest.getMainAttributes().getValue("Main-Class") == null)) {
        throw new InvalidJobException(
            "%s names no main class in its manifest. Give one with the property '%s'."
                .formatted(file.getFileName(), CLASS));
      }
    } catch (ZipException e) {
      throw new InvalidJobException(
          "%s is not a jar, or is damaged: %s.".formatted(file.getFileName(), e.getMessage()));
    }
  }
}
