package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the Spark that a site has installed, and its configuration folder. */
final class SiteSpark {
  static final String VERSION = "spark-version";

  private static final String BASE = "spark.base.dir";
  private static final Pattern NUMBER = Pattern.compile("\\d+(?:\\.\\d+){0,9}");

  private SiteSpark() {}

  /**
   * Returns the installation for the job's {@code spark-version}, or the site's default
   * installation if the job names no version.
   */
  static Optional<Path> home(TaskContext task) throws InvalidJobException, IOException {
    Optional<String> version = task.property(VERSION);
    if (version.isEmpty()) {
      return SiteInstallations.folder(task, "spark.home", "SPARK_HOME");
    }
    Optional<Path> named = folder(task, "spark." + version.get() + ".home");
    if (named.isPresent()) {
      return named;
    }
    Optional<Path> base = folder(task, BASE);
    return base.isPresent() ? findUnder(base.get(), version.get()) : Optional.empty();
  }

  /**
   * Returns the configuration folder. The setting and the variable for the default installation are
   * ignored if the job selects another installation.
   */
  static Optional<Path> configuration(TaskContext task, Optional<Path> home)
      throws InvalidJobException {
    Optional<String> version = task.property(VERSION).filter(given -> home.isPresent());
    Optional<Path> named =
        version.isPresent()
            ? folder(task, "spark." + version.get() + ".conf")
            : SiteInstallations.folder(task, "spark.conf.dir", "SPARK_CONF_DIR");
    return named.or(() -> home.map(folder -> folder.resolve("conf")));
  }

  /**
   * Returns whether a version starts with the wanted components. For example, 3.5 matches 3.5.1 but
   * not 3.50.
   */
  static boolean matchesVersion(String wanted, String version) {
    return (version + ".").startsWith(wanted + ".");
  }

  private static Optional<Path> folder(TaskContext task, String setting)
      throws InvalidJobException {
    return task.setting(setting).isPresent()
        ? SiteInstallations.folder(task, setting, setting)
        : Optional.empty();
  }

  private static Optional<Path> findUnder(Path base, String wanted)
      throws InvalidJobException, IOException {
    List<Path> matches;
    try (Stream<Path> folders = Files.list(base)) {
      matches =
          folders
              .filter(folder -> Files.exists(folder.resolve("bin/spark-submit")))
              .filter(folder -> matchesVersion(wanted, version(folder)))
              .sorted()
              .toList();
    }
    List<Path> exact = matches.stream().filter(folder -> version(folder).equals(wanted)).toList();
    List<Path> best = exact.isEmpty() ? matches : exact;
    if (best.size() > 1) {
      throw new InvalidJobException(
          "'%s' is %s, which could be any of %s. Give the whole version, or set spark.%s.home."
              .formatted(
                  VERSION,
                  wanted,
                  best.stream().map(Path::toString).collect(Collectors.joining(", ")),
                  wanted));
    }
    return best.stream().findFirst();
  }

  /**
   * Returns the first version number in a folder's name. A later number is Hadoop's, as in
   * spark-3.5.1-bin-hadoop3.
   */
  private static String version(Path folder) {
    Matcher number = NUMBER.matcher(folder.getFileName().toString());
    return number.find() ? number.group() : "";
  }
}
