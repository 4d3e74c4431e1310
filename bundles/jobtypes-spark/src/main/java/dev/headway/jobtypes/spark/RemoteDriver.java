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
 * A driver that runs in a standalone or Kubernetes cluster. It outlives {@code spark-submit}, which
 * also exits with 0 however the driver ended, so it needs watching and a kill of its own.
 *
 * @param submitter the words that start {@code spark-submit}
 */
record RemoteDriver(
    TaskContext task, SparkSettings settings, String master, List<String> submitter) {
  private static final String WATCH = "spark.DriverWatch";
  private static final String POD = "spark.kubernetes.driver.pod.name";

  /** There is no id if the kill came before the master's answer, or after the driver's end. */
  private static final String WITH_ID = "[ ! -s \"$0\" ] || exec \"$@\" \"$(cat \"$0\")\"";

  /** Returns the words that go before the submitter's. */
  List<String> inStandalone(Map<String, String> environment)
      throws InvalidJobException, IOException {
    if (!waits("spark.standalone.submit.waitAppCompletion")) {
      return List.of();
    }
    // Through the REST gateway, Spark does not wait.
    settings.set("spark.master.rest.enabled", "false");
    String idFile = task.scratchDirectory().resolve("driver.id").toString();
    List<String> kill = new ArrayList<>(List.of("sh", "-c", WITH_ID, idFile));
    // spark-submit --kill needs that gateway too. The client that submitted does not.
    kill.addAll(submitter);
    kill.addAll(settings.arguments());
    kill.addAll(new Target("local", false).arguments());
    kill.addAll(
        List.of("--class", "org.apache.spark.deploy.Client", "spark-internal", "kill", master));
    onKill(kill, environment, "stop the driver at " + master);
    return Jvm.runner(task, WATCH, List.of("standalone", idFile));
  }

  /** Returns the words that go before the submitter's. */
  List<String> inKubernetes(Map<String, String> environment)
      throws InvalidJobException, IOException {
    // With the name chosen here, a kill finds the pod however early it comes.
    String pod = settings.get(POD).orElseGet(() -> "headway-" + UUID.randomUUID() + "-driver");
    settings.set(POD, pod);
    String id = settings.get("spark.kubernetes.namespace").orElse("default") + ":" + pod;
    boolean waits = waits("spark.kubernetes.submission.waitAppCompletion");
    List<String> kill = new ArrayList<>(submitter);
    kill.addAll(settings.arguments());
    kill.addAll(List.of("--master", master, "--kill", id));
    onKill(kill, environment, "spark-submit --kill " + id);
    return waits ? Jvm.runner(task, WATCH, List.of("kubernetes", id)) : List.of();
  }

  private boolean waits(String setting) {
    return Boolean.parseBoolean(settings.prefer(setting, "true"));
  }

  /** The worker gives a clean-up few of the job's variables, and KUBECONFIG is not among them. */
  private void onKill(List<String> arguments, Map<String, String> environment, String display) {
    Map<String, String> variables = new HashMap<>(task.propertiesUnder("env."));
    variables.putAll(environment);
    task.onKill(new Command(arguments, variables, display));
  }
}
