package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.HadoopCluster;
import dev.headway.jobtypes.kit.HadoopCredentials;
import dev.headway.jobtypes.kit.JobJvm;
import dev.headway.jobtypes.kit.Jvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the commands that submit one Spark application. */
record SparkSubmission(
    TaskContext task,
    JobJvm jvm,
    SparkInstallation spark,
    SparkSettings settings,
    SparkTarget target) {
  static final String WAREHOUSE = "spark.sql.warehouse.dir";

  private static final String PROXY_VARIABLE = "HADOOP_PROXY_USER";
  private static final String LOOPBACK = "127.0.0.1";

  /**
   * Returns the site's Kerberos login and the check of the cluster, where they apply, followed by
   * {@code spark-submit}.
   *
   * @param application the end of the command line
   * @param hasTemporaryCatalog whether the table catalog is known to be discarded when the
   *     application ends
   */
  List<Command> commands(List<String> application, boolean hasTemporaryCatalog)
      throws InvalidJobException, IOException {
    HadoopCredentials credentials = HadoopCredentials.of(task);
    SparkIdentity identity = SparkIdentity.of(task, settings, credentials);
    List<String> submitter = spark.submitter(task, settings);
    List<Command> commands = new ArrayList<>(credentials.login());
    Map<String, String> environment = environment(credentials, identity, commands);
    List<String> watcher = List.of();
    RemoteDriver driver = new RemoteDriver(task, settings, target.master(), submitter);
    switch (target.manager()) {
      case LOCAL -> configureLocal(environment, hasTemporaryCatalog);
      case STANDALONE -> {
        commands.add(
            new Command(
                Jvm.runnerCommand(task, "spark.MasterCheck", List.of(target.master())),
                environment,
                "check that " + target.master() + " answers"));
        watcher = target.isDriverRemote() ? driver.inStandalone(environment) : watcher;
      }
      case KUBERNETES ->
          watcher = target.isDriverRemote() ? driver.inKubernetes(environment) : watcher;
      case YARN -> configureYarn();
      case OTHER -> {}
    }

    List<String> submit = new ArrayList<>(submitter);
    submit.addAll(target.arguments());
    submit.addAll(SparkSubmitOptions.of(task));
    submit.addAll(identity.arguments());
    submit.addAll(settings.arguments());
    submit.addAll(application);
    List<String> arguments = new ArrayList<>(watcher);
    if (identity.proxyUser().isPresent()) {
      // A kill copies HADOOP_PROXY_USER from this command's environment, so that it stops the
      // application as that user. Spark itself must not see the variable: together with
      // --proxy-user, it would impersonate twice.
      environment.put(PROXY_VARIABLE, identity.proxyUser().get());
      arguments.addAll(List.of("env", "-u", PROXY_VARIABLE));
    }
    arguments.addAll(submit);
    commands.add(new Command(arguments, environment, Command.of(submit, Map.of()).display()));
    return commands;
  }

  private Map<String, String> environment(
      HadoopCredentials credentials, SparkIdentity identity, List<Command> before)
      throws InvalidJobException, IOException {
    Map<String, String> environment = new HashMap<>(credentials.environment());
    environment.putAll(
        target.manager() == SparkTarget.Manager.YARN
            ? SparkHadoopEnvironment.forYarn(task, spark, settings, before)
            : SparkHadoopEnvironment.forFiles(task));
    if (!identity.usesTokens()) {
      environment.remove(PROXY_VARIABLE);
      environment.remove(HadoopCredentials.TOKEN_FILE);
    }
    environment.putAll(spark.environment());
    // With an archive Spark's own jars come first, which would undo a class path that the job puts
    // before them.
    if (spark.isPinned()
        && target.manager() == SparkTarget.Manager.LOCAL
        && !settings.hasOwnClassPath()) {
      environment.putAll(Jvm.archiveVariable(task, task.engine("spark")));
    }
    environment.putAll(SubmitterJvm.environment(task, jvm, spark));
    return environment;
  }

  private void configureLocal(Map<String, String> environment, boolean hasTemporaryCatalog)
      throws IOException {
    environment.put("SPARK_LOCAL_IP", task.property("env.SPARK_LOCAL_IP").orElse(LOOPBACK));
    // The site's values for these settings are meant for its cluster, so a local job overrides
    // them.
    settings.setUnlessJobSets(
        "spark.driver.bindAddress", settings.setUnlessJobSets("spark.driver.host", LOOPBACK));
    settings.setUnlessJobSets("spark.ui.enabled", "false");
    if (hasTemporaryCatalog) {
      // The warehouse is deleted with the attempt. Table files that outlived the catalog would
      // prevent a retry from creating the tables again.
      settings.setIfUnset(WAREHOUSE, "file:" + task.scratchDirectory().resolve("warehouse"));
    }
  }

  private void configureYarn() {
    String tags = HadoopCluster.tags(task);
    settings.set(
        "spark.yarn.tags",
        settings.get("spark.yarn.tags").map(own -> own + "," + tags).orElse(tags));
    if (target.isDriverRemote()) {
      settings.setUnlessJobSets("spark.yarn.submit.waitAppCompletion", "true");
    }
  }
}
