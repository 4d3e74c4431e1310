package dev.headway.jobtypes.mapreduce;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.PropertyValues;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.zip.ZipException;

/**
 * The arguments with which the {@code hadoop} command starts a job's jar.
 *
 * @param classPath the jar, if it must be put on the class path because the arguments do not name
 *     it
 */
record JobJar(List<String> arguments, Optional<Path> classPath) {
  static final String KEY = "jar";

  static JobJar of(TaskContext task) throws InvalidJobException, IOException {
    String name = task.property(KEY).orElseThrow();
    Path file = PropertyValues.file(task, KEY, name);
    Optional<String> wanted = task.property("main.class");
    try (JarFile jar = new JarFile(file.toFile())) {
      Optional<String> declared =
          Optional.ofNullable(jar.getManifest())
              .map(manifest -> manifest.getMainAttributes().getValue("Main-Class"));
      if (wanted.isEmpty() && declared.isEmpty()) {
        throw new InvalidJobException(
            "%s names no main class in its manifest. Give one with main.class.".formatted(name));
      }
      if (wanted.isEmpty() || wanted.equals(declared)) {
        return new JobJar(List.of("jar", file.toString()), Optional.empty());
      }
      // If the manifest has a main class, "hadoop jar" passes the next word to it as an argument,
      // such as wordcount for Hadoop's examples. Another class must therefore be run from the class
      // path.
      boolean isClass = wanted.get().contains(".") || jar.getEntry(wanted.get() + ".class") != null;
      return declared.isPresent() && isClass
          ? new JobJar(List.of(wanted.get()), Optional.of(file))
          : new JobJar(List.of("jar", file.toString(), wanted.get()), Optional.empty());
    } catch (ZipException e) {
      throw new InvalidJobException(
          "%s is not a jar, or is damaged: %s.".formatted(name, e.getMessage()));
    }
  }
}
