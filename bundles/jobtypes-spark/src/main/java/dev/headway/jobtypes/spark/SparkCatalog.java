package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.JobJvm;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a job's Spark keeps the definitions of its tables. */
enum SparkCatalog {
  /** In the home's metastore, which embedded Hive uses too. */
  HOME,
  /** In memory, so that they end with the job. */
  TEMPORARY,
  /** Wherever the site or the application says. */
  OTHER;

  private static final String IMPLEMENTATION = "spark.sql.catalogImplementation";

  /** The runner's CatalogSettings looks for the same keys in the settings that code has made. */
  private static final Pattern METASTORE_KEY =
      Pattern.compile(
          "spark\\.sql\\.hive\\.metastore\\.(version|jars)"
              + "|spark\\.(hadoop\\.)?(hive\\.metastore\\.(uris|warehouse\\.dir)|javax\\.jdo\\..*)");

  /** Chooses the catalog of a {@code spark-sql} job, and adds the settings for it. */
  static SparkCatalog forScript(
      TaskContext task,
      JobJvm jvm,
      SparkInstallation spark,
      SparkSettings settings,
      SparkTarget target)
      throws InvalidJobException, IOException {
    if (mayUseHome(task, spark, settings, target) && HomeCatalog.attach(task, jvm, settings)) {
      return HOME;
    }
    // Spark's own spark-sql sees the site's Hive tables by default.
    if (hasSiteMetastore(task, spark)) {
      settings.setIfUnset(IMPLEMENTATION, "hive");
    }
    return asksForHive(settings) ? OTHER : TEMPORARY;
  }

  /** Chooses the catalog of a {@code spark} job, and adds the settings for it. */
  static SparkCatalog forApplication(
      TaskContext task,
      JobJvm jvm,
      SparkInstallation spark,
      SparkSettings settings,
      SparkTarget target)
      throws InvalidJobException, IOException {
    if (mayUseHome(task, spark, settings, target) && HomeCatalog.attach(task, jvm, settings)) {
      return HOME;
    }
    // An application can enable Hive support in its code, so any metastore may be in use.
    return !spark.isPinned() || asksForHive(settings) || hasMetastore(task, spark, settings)
        ? OTHER
        : TEMPORARY;
  }

  static boolean mayUseHome(
      TaskContext task, SparkInstallation spark, SparkSettings settings, SparkTarget target)
      throws InvalidJobException {
    return !spark.isSites()
        && target.manager() == SparkTarget.Manager.LOCAL
        && !hasMetastore(task, spark, settings)
        && settings.get(IMPLEMENTATION).orElse("hive").equals("hive")
        && settings.get(SparkSubmission.WAREHOUSE).isEmpty()
        && settings.get("spark.sql.catalog.spark_catalog").isEmpty();
  }

  private static boolean asksForHive(SparkSettings settings) {
    return settings.get(IMPLEMENTATION).filter("hive"::equals).isPresent();
  }

  private static boolean hasMetastore(
      TaskContext task, SparkInstallation spark, SparkSettings settings)
      throws InvalidJobException {
    return hasSiteMetastore(task, spark)
        || settings.startingWith("spark.").keySet().stream()
            .anyMatch(METASTORE_KEY.asMatchPredicate());
  }

  private static boolean hasSiteMetastore(TaskContext task, SparkInstallation spark)
      throws InvalidJobException {
    return Stream.concat(
            spark.configuration().stream(), SiteInstallations.hadoopConfiguration(task).stream())
        .anyMatch(folder -> Files.exists(folder.resolve("hive-site.xml")));
  }
}
