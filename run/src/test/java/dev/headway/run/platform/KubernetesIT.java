package dev.headway.run.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.PortForward;
import dev.headway.run.harness.Server;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A worker outside the cluster, whose Pods fetch their files. */
class KubernetesIT extends ImageContract {
  private static final String OF_JOBS = " -l app.kubernetes.io/managed-by=headway";

  private Path folder;
  private Cluster cluster;
  private PortForward forward;
  private Server server;
  private Server worker;

  @BeforeAll
  void startCluster(@TempDir Path temporary) throws Exception {
    folder = temporary;
    cluster = new Cluster(folder);
    cluster.start().builder.addImage(IMAGE, "bash", "python", "java");
    cluster.load(IMAGE);
    forward = new PortForward(cluster.sandbox::inNetwork);
    server = inCluster("server");
    startServer();
    worker =
        inCluster("worker")
            .withSettings(
                "headway.kubernetes.image=" + IMAGE,
                "headway.kill.grace=3s",
                "headway.kubernetes.start.timeout=6s",
                "headway.image.registries=localhost");
    startWorker();
  }

  private Server inCluster(String name) {
    return new Server(folder.resolve(name))
        .startedBy(cluster.sandbox.inNetwork(List.of(Headway.LAUNCHER)))
        .withVariable("KUBECONFIG", cluster.variables.get("KUBECONFIG"));
  }

  private void startServer() throws Exception {
    client = server.start("--port", String.valueOf(forward.port()), "--slots", "0").client();
    admin = server.rest();
  }

  private void startWorker() throws Exception {
    worker.startWorker(
        server.http().url(),
        "--launcher",
        "kubernetes",
        "--bind",
        Sandbox.NODE_ADDRESS,
        "--port",
        "8082");
    Await.await().until(() -> admin.get("/workers").each("confinement").contains("PODS"));
  }

  @AfterAll
  void stopCluster() throws Exception {
    for (AutoCloseable part :
        Stream.<AutoCloseable>of(worker, server, forward, cluster)
            .filter(Objects::nonNull)
            .toList()) {
      part.close();
    }
  }

  @Override
  List<String> remains() throws Exception {
    return cluster.remains();
  }

  @Override
  String inspection() throws Exception {
    return cluster.run("kubectl get pods -o yaml");
  }

  @Override
  void restartWorker(Executable meanwhile) throws Throwable {
    worker.crash();
    server.crash();
    meanwhile.execute();
    startServer();
    startWorker();
  }

  @Override
  void exec(String command) throws Exception {
    cluster.run(
        "kubectl exec -c job $(kubectl get pods -o name" + OF_JOBS + ") -- sh -c \"$1\"", command);
  }

  private void template(String name, String yaml) throws IOException {
    Files.writeString(
        Files.createDirectories(worker.home().resolve("conf/pods")).resolve(name + ".yaml"), yaml);
  }

  private void stopApiServer() throws Exception {
    cluster.run(
        "pid=$(cat apiserver.pid); kill -9 $pid; while kill -0 $pid 2>/dev/null; do sleep 0.1; done");
  }

  @Test
  void withoutASharedVolumeJobsPassNoFiles() throws Exception {
    Run run =
        client
            .start(
                new ProjectFiles()
                    .job("first", "touch made")
                    .job("second", "ls", "dependencies=first"),
                "second")
            .ends("SUCCEEDED");

    assertThat(run.output("second")).contains("first.sh").doesNotContain("made");
    assertThat(start("true", "headway.foreach.glob=made*").ends("FAILED").reason("job"))
        .contains("cannot see what earlier Pods have written");
  }

  @Test
  void aSqlJobGetsItsDriverAndTypesThatNeedTheWorkersMachineAreNotOffered() throws Exception {
    Installed.engine(folder, "duckdb");

    Run run =
        client
            .start(
                ProjectFiles.flow(
                    "flow",
                    "config: {headway.image: localhost/ignored}\nnodes: [{name: job, type: sql, config: {sql: select 6 * 7 as answer}}]"),
                "flow")
            .ends("SUCCEEDED");

    assertThat(run.log("job")).contains("42");
    assertThat(admin.get("/job-types").each("name"))
        .contains("python", "http", "wait")
        .doesNotContain("hive", "spark");
  }

  @Test
  void aTemplateShapesThePodAndAMistakeInItIsNamed() throws Exception {
    template(
        "team",
        "kind: Pod\nspec:\n  securityContext: {runAsUser: 1234}\n  containers: [{name: job, env: [{name: TEAM, value: reports}]}, {name: helper, image: %s, command: [sleep, '600']}]"
            .formatted(IMAGE));
    template("misspelt", "kind: Pod\nspec: {nodeSelectr: {pool: large}}");

    assertThat(
            start("touch here; echo $TEAM $(id -u)", "headway.pod.template=team")
                .ends("SUCCEEDED")
                .output("job"))
        .containsExactly("reports 1234");
    assertThat(start("true", "headway.pod.template=misspelt").ends("FAILED").reason("job"))
        .startsWith("Kubernetes refused its Pod")
        .contains("nodeSelectr");
    assertThat(start("true", "headway.pod.template=taem").ends("FAILED").reason("job"))
        .startsWith("The site has no Pod template 'taem'. It has: ")
        .contains("team");
  }

  @Test
  void aPodThatNoNodeCanTakeWaitsAndSaysWhy() throws Exception {
    Run run = start("true", "headway.memory=900g");

    awaitReason(
        run,
        "Waiting for a node that can take its Pod: 0/1 nodes are available: 1 Insufficient memory.");

    run.cancel().ends("KILLED");
    assertThat(remains()).isEmpty();
  }

  @Test
  void anImageThatCannotBePulledIsAReasonAndThenAFailure() throws Exception {
    Run run = client.start(ProjectFiles.script("true", "headway.image=localhost/missing:1"), "job");

    awaitReason(run, "Waiting for the image localhost/missing:1, which cannot be pulled");

    assertThat(run.ends("FAILED").reason("job"))
        .startsWith("The image localhost/missing:1 could not be pulled");
    assertThat(remains()).isEmpty();
  }

  @Test
  void aJobWaitsForRoomInAQuotaAlsoThroughARestart() throws Throwable {
    cluster.run(
        "kubectl create quota none --hard pods=0; kubectl wait quota/none --for jsonpath={.status.used.pods}=0");
    Run run = start("echo ran");
    try {
      awaitReason(run, "Waiting for room in the namespace's quota");
      restartWorker(() -> {});
    } finally {
      cluster.run("kubectl delete quota none");
    }

    assertThat(run.on(client).ends("SUCCEEDED").output("job")).containsExactly("ran");
  }

  @Test
  void anEvictedJobFailsAlthoughItExitsWithZero() throws Exception {
    Run run = started("trap 'exit 0' TERM; echo started; sleep 600 & wait");

    cluster.run(
        """
        pod=$(kubectl get pods -o jsonpath={.items[0].metadata.name})
        echo '{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "'$pod'"}}' | kubectl create --raw /api/v1/namespaces/default/pods/$pod/eviction -f -
        """);

    assertThat(run.ends("FAILED").reason("job")).startsWith("Its Pod was evicted");
  }

  @Test
  void aPodThatIsDeletedWhileTheWorkerIsAwayIsLostAndNotCreatedAgain() throws Throwable {
    Run run = started("echo started; sleep 600");

    restartWorker(() -> cluster.run("kubectl delete pods" + OF_JOBS));

    assertThat(run.on(client).ends("FAILED").reason("job")).contains("was lost", "deleted");
    assertThat(run.on(client).output("job")).containsExactly("started");
  }

  /** A restarted API server also knows none of the versions from which the watch would resume. */
  @Test
  void anApiServerThatIsAwayLosesNoJobNoLogAndNoKill() throws Exception {
    String untilAway =
        "echo started; while nc %s 6443 -e true 2>/dev/null; do sleep 0.2; done; "
            .formatted(Sandbox.NODE_ADDRESS);
    Run killed = started(untilAway + "echo away; sleep 600");
    Duration timeout = Duration.ofSeconds(20);
    // The outage begins late, because the longer it lasts, the longer the kubelet takes to return.
    Instant outage = Instant.now().plus(timeout).minusSeconds(5);
    Run finishing =
        started(
            untilAway + "seq 500; echo '{\"a\": 1}' > $JOB_OUTPUT_PROP_FILE",
            "timeout=" + timeout.toSeconds() + "s");
    Instant overdue = Instant.now().plus(timeout);
    Await.await().until(() -> Instant.now().isAfter(outage));
    stopApiServer();
    Run late;
    try {
      late = start("echo late");
      killed.cancel();
      for (Run run : List.of(killed, finishing, late)) {
        awaitReason(run, "Waiting for the API server of Kubernetes");
      }
      assertThat(killed.status("job")).isEqualTo("KILLING");
      Await.await().until(() -> Instant.now().isAfter(overdue));
    } finally {
      cluster.run("sh apiserver.sh");
    }

    assertThat(killed.ends("KILLED").output("job")).startsWith("started", "away");
    assertThat(finishing.ends("SUCCEEDED").output("job")).hasSize(501).endsWith("499", "500");
    assertThat(late.ends("SUCCEEDED").output("job")).containsExactly("late");
  }

  @Test
  void onlyAPodsOwnTokenFetchesItsFiles() throws Exception {
    Run run = started("echo started; sleep 600");

    String statuses =
        cluster.run(
            """
        url=$(kubectl get pods -o jsonpath={.items[0].spec.initContainers[0].command[2]})
        for token in wrong "$(kubectl get secrets -o jsonpath={.items[0].data.token} | base64 -d)"; do
          curl --silent --noproxy '*' --output /dev/null --write-out '%{http_code} ' --data "$token" "$url"
        done
        """);

    assertThat(statuses).isEqualTo("404 200");
    run.cancel().ends("KILLED");
  }
}
