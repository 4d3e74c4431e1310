package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.HadoopCredentials;
import dev.headway.jobtypes.kit.HiveFolder;
import dev.headway.jobtypes.kit.JobJvm;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides whether a {@code spark-sql} job may share its JVM and its Spark context with other jobs.
 */
final class WarmSpark {
  /** A context reads the files that these name once, and they may differ for the next job. */
  private static final List<String> FILE_PROPERTIES =
      List.of(
          "jars",
          "files",
          "archives",
          "py-files",
          "packages",
          "properties-file",
          "driver-class-path",
          "driver-library-path",
          "principal",
          "proxy-user");

  /** The same for settings, and the settings whose results are written when a context stops. */
  private static final Pattern FILE_SETTING =
      Pattern.compile(
          "spark\\.(?:jars(?:\\..*)?|files|archives|submit\\.pyFiles|.*\\.extra(?:Class|Library)Path"
              + "|.*\\.principal|local\\.dir|eventLog\\..*|sql\\.catalog\\..*)");

  private WarmSpark() {}

  /** A catalog in memory, and a Hadoop login, also last as long as their JVM. */
  static JobJvm jvmFor(
      TaskContext task, SparkInstallation spark, SparkSettings settings, SparkTarget target)
      throws InvalidJobException, IOException {
    boolean mayBeWarm =
        spark.isPinned()
            && SparkCatalog.mayUseHome(task, spark, settings, target)
            && HiveFolder.unusableCharacter(HiveFolder.of(task)).isEmpty()
            && FILE_PROPERTIES.stream().allMatch(key -> task.property(key).isEmpty())
            && settings.startingWith("spark.").keySet().stream()
                .noneMatch(FILE_SETTING.asMatchPredicate())
            && HadoopCredentials.of(task).isAnonymous();
    JobJvm jvm = mayBeWarm ? JobJvm.warmIfAllowed(task) : JobJvm.cold(task);
    jvm.dependOn(settings.startingWith("spark."));
    jvm.dependOnFiles(
        Stream.concat(
            spark.configuration().stream(), SiteInstallations.hadoopConfiguration(task).stream()));
    return jvm;
  }
}
