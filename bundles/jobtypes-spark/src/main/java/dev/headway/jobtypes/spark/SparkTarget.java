package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.PropertyDescription;
import dev.headway.core.jobtype.TaskContext;
import java.util.List;

/**
 * The master and the deploy mode of a Spark application.
 *
 * @param isDriverRemote whether the deploy mode is {@code cluster}
 */
record SparkTarget(String master, boolean isDriverRemote) {
  private static final String MASTER = "master";
  private static final String MODE = "deploy-mode";

  static final List<PropertyDescription> PROPERTIES =
      List.of(
          PropertyDescription.optional(
              MASTER,
              "local[N], spark://host:port, yarn or k8s://address. Default: the site's, or else local[*]"),
          PropertyDescription.optional(
              MODE, "client or cluster. Default: the site's, or else client"));

  /** The kinds of cluster manager that Headway handles differently. */
  enum Manager {
    LOCAL,
    STANDALONE,
    YARN,
    KUBERNETES,
    OTHER
  }

  /**
   * Reads the master and the deploy mode from the same sources as {@code spark-submit}, in the same
   * order.
   */
  static SparkTarget of(TaskContext task, SparkSettings settings) throws InvalidJobException {
    String master =
        task.property(MASTER)
            .or(() -> settings.get("spark.master"))
            .or(() -> task.variable("MASTER"))
            .orElse("local[*]");
    // Spark 3 removed these master names, but many flows written for Azkaban still use them.
    if (master.equals("yarn-client") || master.equals("yarn-cluster")) {
      return new SparkTarget("yarn", master.equals("yarn-cluster"));
    }
    String mode =
        task.property(MODE)
            .or(() -> settings.get("spark.submit.deployMode"))
            .or(() -> task.variable("DEPLOY_MODE"))
            .orElse("client");
    if (!mode.equals("client") && !mode.equals("cluster")) {
      throw new InvalidJobException(
          "'%s' is '%s'. It must be client or cluster.".formatted(MODE, mode));
    }
    // Spark rejects cluster mode with a local master. The mode is ignored then, so that a flow
    // written for a cluster also runs on a laptop.
    return new SparkTarget(master, mode.equals("cluster") && !master.startsWith("local"));
  }

  Manager manager() {
    if (master.startsWith("local")) {
      return Manager.LOCAL;
    }
    if (master.startsWith("spark://")) {
      return Manager.STANDALONE;
    }
    if (master.startsWith("k8s://")) {
      return Manager.KUBERNETES;
    }
    return master.equals("yarn") ? Manager.YARN : Manager.OTHER;
  }

  List<String> arguments() {
    return List.of("--" + MASTER, master, "--" + MODE, isDriverRemote ? "cluster" : "client");
  }
}
