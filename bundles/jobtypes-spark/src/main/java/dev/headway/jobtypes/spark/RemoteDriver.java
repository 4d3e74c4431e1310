package dev.headway.jobtypes.spark;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.Jvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Sets up a driver that runs in a standalone or Kubernetes cluster. Such a driver outlives {@code
 * spark-submit}, which also exits with 0 however the driver ended. It therefore needs a wrapper
 * that watches its state, and a kill command.
 *
 * @param submitter the start of the command line, which runs {@code spark-submit}
 */
record RemoteDriver(
    TaskContext task, SparkSettings settings, String master, List<String> submitter) {
  private static final String WATCH_CLASS = "spark.DriverWatch";
  private static final String POD_NAME_KEY = "spark.kubernetes.driver.pod.name";

  /**
   * A shell command that runs its arguments with the driver's id appended. It does nothing if there
   * is no id, because the kill came before the master answered or after the driver ended.
   */
  private static final String RUN_WITH_DRIVER_ID =
      "[ ! -s \"$0\" ] || exec \"$@\" \"$(cat \"$0\")\"";

  /**
   * Registers the kill command for a standalone cluster, and returns the wrapper to put before
   * {@code spark-submit}. It does neither if the job does not wait for its driver.
   */
  List<String> inStandalone(Map<String, String> environment)
      throws InvalidJobException, IOException {
    if (!waits("spark.standalone.submit.waitAppCompletion")) {
      return List.of();
    }
    // Spark does not wait for the driver if it submits through the REST gateway.
    settings.set("spark.master.rest.enabled", "false");
    String idFile = task.scratchDirectory().resolve("driver.id").toString();
    List<String> kill = new ArrayList<>(List.of("sh", "-c", RUN_WITH_DRIVER_ID, idFile));
    // spark-submit --kill also needs the REST gateway, so the kill uses Spark's RPC client instead.
    kill.addAll(submitter);
    kill.addAll(settings.arguments());
    kill.addAll(new SparkTarget("local", false).arguments());
    kill.addAll(
        List.of("--class", "org.apache.spark.deploy.Client", "spark-internal", "kill", master));
    onKill(kill, environment, "stop the driver at " + master);
    return Jvm.runnerCommand(task, WATCH_CLASS, List.of("standalone", idFile));
  }

  /**
   * Registers the kill command for Kubernetes, and returns the wrapper to put before {@code
   * spark-submit}, if the job waits for its driver.
   */
  List<String> inKubernetes(Map<String, String> environment)
      throws InvalidJobException, IOException {
    // The pod's name is chosen in advance, so that even a very early kill can find the pod.
    String pod =
        settings.get(POD_NAME_KEY).orElseGet(() -> "headway-" + UUID.randomUUID() + "-driver");
    settings.set(POD_NAME_KEY, pod);
    String id = settings.get("spark.kubernetes.namespace").orElse("default") + ":" + pod;
    boolean waits = waits("spark.kubernetes.submission.waitAppCompletion");
    List<String> kill = new ArrayList<>(submitter);
    kill.addAll(settings.arguments());
    kill.addAll(List.of("--master", master, "--kill", id));
    onKill(kill, environment, "spark-submit --kill " + id);
    return waits ? Jvm.runnerCommand(task, WATCH_CLASS, List.of("kubernetes", id)) : List.of();
  }

  private boolean waits(String setting) {
    return Boolean.parseBoolean(settings.setUnlessJobSets(setting, "true"));
  }

  /**
   * Registers a kill command with all the job's variables. The worker passes only a few of them to
   * a kill command by default, and KUBECONFIG is not among them.
   */
  private void onKill(List<String> arguments, Map<String, String> environment, String display) {
    Map<String, String> variables = new HashMap<>(task.propertiesUnder("env."));
    variables.putAll(environment);
    task.onKill(new Command(arguments, variables, display));
  }
}
