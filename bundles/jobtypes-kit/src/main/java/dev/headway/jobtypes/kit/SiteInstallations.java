package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the engines that a site has installed. They take precedence over Headway's pinned engines.
 */
public final class SiteInstallations {
  private SiteInstallations() {}

  /**
   * Returns the folder that a site setting names, or else the folder that an environment variable
   * names.
   */
  public static Optional<Path> folder(TaskContext task, String setting, String variable)
      throws InvalidJobException {
    Optional<String> name = task.setting(setting).or(() -> task.variable(variable));
    Optional<Path> folder =
        name.map(text -> task.workingDirectory().resolve(text.replace('\0', ' ')));
    if (folder.isPresent() && !Files.isDirectory(folder.get())) {
      throw new InvalidJobException(
          "%s is %s, which is not a folder."
              .formatted(
                  task.setting(setting).isPresent() ? "The setting " + setting : variable,
                  name.get()));
    }
    if (task.setting(setting).isPresent()) {
      task.allowReading(folder.orElseThrow());
    }
    return folder;
  }

  /** Returns a program in an installation's {@code bin} folder, and fails if it is not there. */
  public static Path program(Path home, String name) throws InvalidJobException {
    Path program = home.resolve("bin").resolve(name);
    if (!Files.isExecutable(program)) {
      throw new InvalidJobException(
          "The installation in %s has no program bin/%s.".formatted(home, name));
    }
    return program;
  }

  /** Finds a program on the job's PATH. */
  public static Optional<Path> onPath(TaskContext task, String name) {
    return task.variable("PATH").stream()
        .flatMap(path -> Arrays.stream(path.split(":")))
        .map(folder -> new File(folder, name))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .map(File::toPath)
        .findFirst();
  }

  public static Optional<Path> hadoopHome(TaskContext task) throws InvalidJobException {
    return folder(task, "hadoop.home", "HADOOP_HOME");
  }

  /** Returns the site's {@code hadoop} program, or else the pinned engine's. */
  public static Path hadoop(TaskContext task) throws InvalidJobException, IOException {
    Optional<Path> home = hadoopHome(task);
    return home.isPresent()
        ? program(home.get(), "hadoop")
        : task.engine("hadoop").home().resolve("bin/hadoop");
  }

  /** Returns the variable that gives the pinned engine's {@code hadoop} its class-data archive. */
  public static Map<String, String> hadoopArchive(TaskContext task)
      throws InvalidJobException, IOException {
    return hadoopHome(task).isPresent()
        ? Map.of()
        : Jvm.archiveVariable(task, task.engine("hadoop"));
  }

  public static Optional<Path> hadoopConfiguration(TaskContext task) throws InvalidJobException {
    Optional<Path> given = folder(task, "hadoop.conf.dir", "HADOOP_CONF_DIR");
    return given.isPresent()
        ? given
        : hadoopHome(task).map(home -> home.resolve("etc/hadoop")).filter(Files::isDirectory);
  }
}
