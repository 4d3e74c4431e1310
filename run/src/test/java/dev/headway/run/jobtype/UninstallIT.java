package dev.headway.run.jobtype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uninstalls an upgraded job type from a server's own worker and from a remote one. */
@Thorough
class UninstallIT {
  private static final String BUNDLE = "third.party.extra";

  @TempDir Path folder;
  private Server server;
  private Server worker;
  private Rest admin;

  @BeforeEach
  void installAndUpgrade() throws Exception {
    server = new Server(folder.resolve("server")).start();
    worker = new Server(folder.resolve("worker")).startWorker(server.http().url());
    admin = server.rest();
    Await.await().until(() -> admin.get("/workers").each("id").size() == 2);
    install("1.0.0");
    install("2.0.0");
  }

  @AfterEach
  void stop() {
    worker.close();
    server.close();
  }

  private Headway.Result command(Object... arguments) throws Exception {
    Map<String, String> login =
        Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", admin.newToken("admin"));
    try (Headway headway = Headway.start(folder, login, arguments)) {
      return headway.finish();
    }
  }

  private void install(String version) throws Exception {
    Headway.Result result =
        command(
            "install",
            Files.write(folder.resolve("extra.jar"), Bundles.scripted("extra", version)));
    assertThat(result.exitCode()).as("%s", result).isZero();
  }

  private Run start(String properties) throws Exception {
    return server.client().start(ProjectFiles.of("job.job", "type=extra\n" + properties), "job");
  }

  private void awaitGone() throws Exception {
    Await.await()
        .untilAsserted(
            () -> {
              assertThat(admin.get("/workers").body()).doesNotContain(BUNDLE);
              for (Server node : List.of(server, worker)) {
                assertThat(node.home().resolve("worker/jobtypes"))
                    .isDirectoryNotContaining("glob:**.jar");
              }
            });
    assertThat(admin.get("/job-types").each("name")).doesNotContain("extra");
  }

  @Test
  void everyVersionLeavesEveryWorkerAndARunningJobFinishes() throws Exception {
    Path started = folder.resolve("started");
    Path go = folder.resolve("go");
    Run running =
        start(
            "script=echo > %s; while [ ! -e %s ]; do sleep 0.1; done; echo $0"
                .formatted(started, go));
    Await.await().until(() -> Files.exists(started));

    Headway.Result result = command("install", "--remove", BUNDLE);

    assertThat(result.exitCode()).as("%s", result).isZero();
    assertThat(result.out().lines())
        .filteredOn(line -> line.contains(": It no longer offers it."))
        .hasSize(2);
    assertThat(result.out()).containsOnlyOnce("The jobs that are running finish on it.");
    assertThat(admin.get("/job-types").each("name")).doesNotContain("extra");
    Files.createFile(go);
    assertThat(running.ends("SUCCEEDED").output("job")).containsExactly("2.0.0");
    awaitGone();

    install("3.0.0");
    assertThat(start("headway.type.version=1").ends("FAILED").reason("job"))
        .endsWith("only these versions of extra: 3.0.0.");
  }

  @Test
  void rollingBackIsAnActionOfItsOwnAndAWorkerThatWasAwayUninstallsOnItsReturn() throws Exception {
    assertThat(command("install", "--roll-back", BUNDLE).exitCode()).isZero();
    Await.await()
        .untilAsserted(
            () -> assertThat(start("").ends("SUCCEEDED").output("job")).containsExactly("1.0.0"));
    install("2.0.0");
    worker.crash();

    admin.delete("/bundles/" + BUNDLE);
    worker.startWorker(server.http().url());

    awaitGone();
  }

  @Test
  void aJarInAWorkersOwnHomeIsNamed() throws Exception {
    Bundles.drop(worker.home(), "own.jar", Bundles.scripted("extra", "0.5.0"));
    Await.await().until(() -> admin.get("/workers").body().contains("own.jar"));

    Headway.Result result = command("install", "--remove", BUNDLE);

    assertThat(result.exitCode()).isOne();
    assertThat(result.out())
        .containsOnlyOnce("It no longer offers it.")
        .contains(
            "It still offers extra, from a jar that was put in its own home: jobtypes/own.jar");
  }
}
