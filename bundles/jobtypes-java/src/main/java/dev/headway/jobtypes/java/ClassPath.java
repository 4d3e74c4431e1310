package dev.headway.jobtypes.java;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds the class path of a Java job. */
final class ClassPath {
  private ClassPath() {}

  /**
   * Returns the job's entries, followed by the site's. Java silently ignores a missing entry, so
   * this logs a warning for each.
   */
  static List<String> of(TaskContext task) throws InvalidJobException, IOException {
    List<String> entries = new ArrayList<>(Jvm.classPath(task));
    entries.addAll(Jvm.siteClassPath(task));
    if (entries.isEmpty()) {
      throw new InvalidJobException(
          "The job has no classpath, and there is no jar in its working directory.");
    }
    List<String> missing =
        entries.stream()
            .filter(entry -> !Files.exists(Path.of(entry.replaceFirst("\\*$", ""))))
            .map(entry -> entry.replace(task.workingDirectory() + "/", ""))
            .toList();
    if (missing.size() == entries.size()) {
      throw new InvalidJobException(
          "Nothing on the job's classpath exists: %s.".formatted(String.join(", ", missing)));
    }
    missing.forEach(
        entry -> task.warn("%s is on the classpath, but does not exist.".formatted(entry)));
    return entries;
  }
}
