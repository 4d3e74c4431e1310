package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.SiteInstallations;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds the environment variables with which Spark, and a later kill, find the site's Hadoop. */
final class SparkHadoopEnvironment {
  private static final String PREFIX = "spark.hadoop.";

  private SparkHadoopEnvironment() {}

  /**
   * Returns the variables for a job that does not run on YARN. The site's configuration folder is
   * used unchanged, because the job's own Hadoop settings are passed as Spark settings.
   */
  static Map<String, String> forFiles(TaskContext task) throws InvalidJobException {
    Map<String, String> environment = new HashMap<>();
    SiteInstallations.hadoopConfiguration(task)
        .ifPresent(folder -> environment.put("HADOOP_CONF_DIR", folder.toString()));
    SiteInstallations.hadoopHome(task)
        .ifPresent(folder -> environment.put("HADOOP_HOME", folder.toString()));
    return environment;
  }

  /**
   * Returns the variables for a job on YARN. The {@code yarn} command that a kill runs does not
   * read Spark's settings, so the job's YARN settings are written to a Hadoop configuration folder.
   *
   * @param before a list to which the commands that must run before the submission are added
   */
  static Map<String, String> forYarn(
      TaskContext task, SparkInstallation spark, SparkSettings settings, List<Command> before)
      throws InvalidJobException, IOException {
    Map<String, String> overrides = new TreeMap<>();
    settings
        .startingWith(PREFIX + "yarn.")
        .forEach((key, value) -> overrides.put(key.substring(PREFIX.length()), value));
    if (SiteInstallations.hadoopConfiguration(task).isPresent()
        || overrides.keySet().stream().anyMatch(key -> key.startsWith("yarn.resourcemanager."))) {
      overrides.put(HadoopCluster.FRAMEWORK, "yarn");
      HadoopCluster cluster = HadoopCluster.of(task, overrides);
      before.addAll(cluster.resourceManagerCheck());
      return cluster.environment();
    }
    // Spark can find YARN's configuration by itself here, and a generated empty folder would hide
    // it.
    if (task.variable("YARN_CONF_DIR").isPresent()
        || spark
            .configuration()
            .filter(folder -> Files.exists(folder.resolve("spark-env.sh")))
            .isPresent()) {
      return forFiles(task);
    }
    throw new InvalidJobException(
        "'master' is yarn, but nothing says where YARN is. Set HADOOP_CONF_DIR to the folder with the cluster's yarn-site.xml.");
  }
}
