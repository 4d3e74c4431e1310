package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.Jvm;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The Spark installation that a job runs on.
 *
 * @param home the installation's folder. It is empty for the pyspark package, whose location only
 *     Python knows
 * @param configuration the site's Spark configuration folder
 */
record SparkInstallation(Optional<Path> home, Optional<Path> configuration, boolean isPinned) {
  /**
   * Chooses the site's installation if there is one, and otherwise the pinned engine. A Python job
   * uses the pyspark package instead, because the jars in Maven Central do not include Spark's
   * Python code.
   */
  static SparkInstallation of(TaskContext task, boolean needsPython)
      throws InvalidJobException, IOException {
    Optional<Path> site = SiteSpark.home(task);
    Optional<Path> configuration = SiteSpark.configuration(task, site);
    if (site.isPresent()) {
      return new SparkInstallation(site, configuration, false);
    }
    Optional<Engine> pinned = needsPython ? Optional.empty() : Optional.of(task.engine("spark"));
    Optional<String> wanted = task.property(SiteSpark.VERSION);
    if (wanted.isPresent()
        && pinned
            .filter(engine -> SiteSpark.matchesVersion(wanted.get(), engine.version()))
            .isEmpty()) {
      throw new InvalidJobException(
          "'%s' is %s, which the site does not have. Remove the property, or have the site set spark.%s.home or spark.base.dir."
              .formatted(SiteSpark.VERSION, wanted.get(), wanted.get()));
    }
    return new SparkInstallation(pinned.map(Engine::home), configuration, pinned.isPresent());
  }

  /** Returns whether this is the site's installation, and neither the pinned engine nor pyspark. */
  boolean isSites() {
    return home.isPresent() && !isPinned;
  }

  /** Returns the start of the command line, which runs {@code spark-submit}. */
  List<String> submitter(TaskContext task, SparkSettings settings)
      throws InvalidJobException, IOException {
    if (home.isEmpty()) {
      return List.of(
          python(task, settings),
          Jvm.extract(task, "/dev/headway/jobtypes/spark/pyspark-submit.py").toString());
    }
    // The pinned engine may not be installed yet, so its program is not checked.
    return List.of(
        (isPinned
                ? home.get().resolve("bin/spark-submit")
                : SiteInstallations.program(home.get(), "spark-submit"))
            .toString());
  }

  /** Returns the Python interpreter that Spark will choose for the driver. */
  private static String python(TaskContext task, SparkSettings settings)
      throws InvalidJobException {
    String name =
        settings
            .get("spark.pyspark.driver.python")
            .or(() -> settings.get("spark.pyspark.python"))
            .or(() -> task.variable("PYSPARK_DRIVER_PYTHON"))
            .or(() -> task.variable("PYSPARK_PYTHON"))
            .orElse("python3");
    Optional<Path> program =
        name.contains("/")
            ? Optional.of(SparkFileUris.resolve(task, name)).filter(Files::isExecutable)
            : SiteInstallations.onPath(task, name);
    return program
        .orElseThrow(
            () ->
                new InvalidJobException(
                    "A Python file needs Python with the package pyspark, and there is no program %s. Install both, or name an interpreter with env.PYSPARK_PYTHON."
                        .formatted(name)))
        .toString();
  }

  Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>();
    home.ifPresent(folder -> environment.put("SPARK_HOME", folder.toString()));
    configuration.ifPresent(folder -> environment.put("SPARK_CONF_DIR", folder.toString()));
    return environment;
  }
}
