package dev.headway.run.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workers in processes of their own. */
@Thorough
class WorkersIT {
  @TempDir Path folder;
  private final List<Server> all = new ArrayList<>();
  private final String port = String.valueOf(Postgres.freePort());
  private final String url = "http://127.0.0.1:" + port;

  WorkersIT() throws IOException {}

  @AfterEach
  void stop() {
    all.forEach(Server::close);
  }

  private Server node(String name, String... settings) throws IOException {
    all.add(new Server(folder.resolve(name)).withSettings(settings));
    return all.get(all.size() - 1);
  }

  private Headway.Result command(Server server, Object... arguments) throws Exception {
    try (Headway headway =
        Headway.start(
            folder,
            Map.of("HEADWAY_URL", url, "HEADWAY_TOKEN", server.rest().newToken("admin")),
            arguments)) {
      return headway.finish();
    }
  }

  private String awaitFile(String name) {
    return "while [ ! -e " + folder.resolve(name) + " ]; do sleep 0.1; done";
  }

  @Test
  void aJobOutlivesItsWorkerAndThenItsServerWithItsLogAndItsExitCode() throws Exception {
    // Nothing listens at the first address, and the worker starts before its server.
    String trackers = "http://127.0.0.1:" + Postgres.freePort() + "," + url;
    Server worker = node("worker").startWorker(trackers);
    Await.await().until(() -> worker.http().get("/").body().contains("JobTracker: Cannot reach"));
    Server server = node("server").start("--port", port, "--slots", "0");
    Path starts = folder.resolve("starts");
    Run run =
        server
            .client()
            .start(
                ProjectFiles.script(
                    "echo x >> "
                        + starts
                        + "; echo before é $HEADWAY_WORKER_TOKEN; "
                        + awaitFile("go")
                        + "; echo after; exit 7"),
                "job");
    Await.await().until(() -> run.output("job").contains("before é"));
    assertThat(worker.http().get("/").body())
        .contains("Run 1, job 1, attempt 0: RUNNING", "It answers.");

    worker.crash();
    worker.startWorker(trackers);
    server.crash();
    Files.createFile(folder.resolve("go"));
    server.start("--port", port, "--slots", "0");

    // With the login from before the restart.
    assertThat(run.ends("FAILED").reason("job")).isEqualTo("Exit code 7.");
    assertThat(run.output("job")).containsExactly("before é", "after");
    assertThat(starts).hasContent("x");
  }

  @Test
  void aStalledWorkersProcessIsKilledAndOnlyOneResultIsAccepted() throws Exception {
    Server server =
        node("server", "headway.worker.expiry=8s").start("--port", port, "--slots", "0");
    Server stalled = node("stalled", "headway.kill.grace=1s").startWorker(url);
    Path pids = folder.resolve("pids");
    Run run =
        server
            .client()
            .start(
                ProjectFiles.script(
                    "echo $$ >> " + pids + "; " + awaitFile("go") + "; echo done $$", "retries=1"),
                "job");
    String first = Await.awaitLines(pids, 1).get(0);
    node("other").startWorker(url);

    stalled.process().signal("STOP");
    String second = Await.awaitLines(pids, 2).get(1);
    stalled.process().signal("CONT");
    Await.await().until(() -> !Processes.isAlive(first));
    Files.createFile(folder.resolve("go"));

    assertThat(run.ends("SUCCEEDED").output("job")).containsExactly("done " + second);
    assertThat(run.read("fetchExecJobLogs", "jobId", "job", "attempt", 0))
        .contains("has been silent for 8s");
  }

  @Test
  void aWorkerOffersEveryStockTypeWhileItsServerChecksTheUploads() throws Exception {
    Server whole = node("whole").start();
    Await.await().until(() -> whole.rest().get("/job-types").each("name").contains("wait"));
    List<String> types = whole.rest().get("/job-types").each("name");
    Server server = node("server").start("--port", port, "--slots", "0");
    node("worker").startWorker(url);
    Rest admin = server.rest();

    Await.await()
        .untilAsserted(() -> assertThat(admin.get("/job-types").each("name")).containsAll(types));
    String project = admin.newProject(ProjectFiles.of("a.job", "type=wait\nduration=1ms"));
    admin.ends(admin.submit(project, "a", "{}"), "SUCCEEDED");
    byte[] misspelt = ProjectFiles.of("a.job", "type=wait\nfor=fiel").zip();
    assertThat(admin.send("POST", "/projects/" + project + "/versions", misspelt).body())
        .contains("There is no condition");
  }

  @Test
  void anAdminInstallsABundleEverywhereAndRetiresAWorker() throws Exception {
    Server server = node("server").start("--port", port);
    Server worker = node("worker").startWorker(url, "--labels", "gpu");
    Rest admin = server.rest();
    Await.await().until(() -> admin.get("/workers").each("id").size() == 2);
    String id = Files.readAllLines(worker.home().resolve("worker/identity")).get(0);

    Headway.Result installed =
        command(
            server,
            "install",
            Files.write(folder.resolve("extra.jar"), Bundles.scripted("extra", "1.2.0")));
    assertThat(installed.exitCode()).as("%s", installed).isZero();
    assertThat(installed.out().lines())
        .filteredOn(line -> line.endsWith("It offers extra."))
        .hasSize(2);
    ProjectFiles project =
        ProjectFiles.of("job.job", "type=extra\nheadway.labels=gpu\nscript=echo $0; pwd");
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").log("job"))
        .contains("1.2.0", "/worker/a home");

    String bearer = "Bearer " + Server.WORKER_TOKEN;
    assertThat(worker.home().resolve("executor.port"))
        .hasContent(worker.http().url().replaceAll(".*:", ""));
    assertThat(worker.http().get("/executor?action=activate").body()).contains("success");
    assertThat(Stream.of("/executor?action=shutdown", "/serverStatistics"))
        .allSatisfy(target -> assertThat(worker.http().get(target).statusCode()).isEqualTo(401));
    assertThat(worker.http().get("/serverStatistics", "Authorization", bearer).body())
        .contains("\"remainingFlowCapacity\":10");
    worker.http().post("/executor", Map.of("action", "deactivate"), "Authorization", bearer);
    Await.await().until(() -> admin.get("/workers").body().contains("deactivated"));

    command(server, "workers", id, "drain");
    assertThat(command(server, "workers").out())
        .containsPattern(id + " +0 of 10 +0 +gpu +\\w+ +It is draining.");
    assertThat(server.http().get("/metrics").body())
        .contains(
            "headway_workers 2.0\n",
            "headway_workers_unavailable 1.0\n",
            "headway_runs_ended_total{status=\"SUCCEEDED\"} 1.0\n",
            "headway_queue_jobs_waiting{queue=\"default\"} 0.0\n");
    command(server, "workers", id, "decommission");
    assertThat(worker.process().finish().errors()).contains("It has been decommissioned.");
  }

  @Test
  void aWorkerWithAnotherTokenGetsNothingAndOneThatIsShortOfDiskDeclinesWork() throws Exception {
    Server server = node("server").start("--port", port, "--slots", "0");
    Server stranger =
        node("stranger").withVariable("HEADWAY_WORKER_TOKEN", "wrong").startWorker(url);
    node("full", "headway.disk.reserve=99999999g").startWorker(url);

    Run run = server.client().start(ProjectFiles.script("true"), "job");

    Await.await()
        .until(() -> run.reason("job").endsWith("which has less than 99999999G of disk free."));
    Await.await().until(() -> stranger.process().errors().contains("token is not accepted"));
    assertThat(stranger.http().get("/health/ready").statusCode()).isEqualTo(503);
    assertThat(server.rest().get("/workers").each("id")).hasSize(1);
    assertThat(server.http().get("/worker/v1/archives/" + "0".repeat(64)).statusCode())
        .isEqualTo(401);
    assertThat(
            server
                .http()
                .post(
                    "/worker/v1/heartbeat",
                    Map.of("not", "json"),
                    "Authorization",
                    "Bearer " + Server.WORKER_TOKEN)
                .statusCode())
        .isEqualTo(400);
  }

  @Test
  void aBundleInThePlugInsReplacesTheScheduler() throws Exception {
    Server server = node("server");
    Files.write(
        Files.createDirectory(server.home().resolve("plugins")).resolve("last.jar"),
        Bundles.plugIn(
            "dev.headway.core.scheduling.TaskScheduler",
            """
            public TaskQueue newQueue(dev.headway.core.Settings settings, java.util.function.Supplier<dev.headway.core.cluster.ClusterRules> rules) {
              TreeSet<WaitingTask> tasks = new TreeSet<>(Comparator.comparingInt(task -> -task.id().job()));
              return new TaskQueue() {
                public void add(WaitingTask task) { tasks.add(task); }
                public void remove(WaitingTask task) { tasks.remove(task); }
                public Optional<WaitingTask> take(FreeSlot slot) { return tasks.stream().filter(task -> slot.fits(task.needs())).findFirst().filter(tasks::remove); }
              };
            }"""));
    String script = "echo $JOB_NAME >> " + folder.resolve("order");

    server
        .start("--slots", "1")
        .client()
        .start(
            new ProjectFiles()
                .job("a", script)
                .job("b", script)
                .job("c", script)
                .job("end", "true", "dependencies=a,b,c"),
            "end")
        .ends("SUCCEEDED");

    assertThat(folder.resolve("order")).hasContent("c\nb\na");
  }
}
