package dev.headway.run.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headway.internal.io.Folders;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A worker's home is copied or moved while one of its jobs runs. */
@Thorough
class CopiedWorkerIT {
  @TempDir Path folder;
  private Server server;
  private Server original;
  private Server copy;
  private Rest admin;
  private String run;

  @BeforeEach
  void startAJob() throws Exception {
    server = new Server(folder.resolve("server")).start("--slots", "0");
    original = new Server(folder.resolve("original")).startWorker(server.http().url());
    copy = new Server(folder.resolve("copy"));
    admin = server.rest();
    String script =
        "echo started >> %1$s/trace; while [ -d %1$s ] && [ ! -e %1$s/go ]; do sleep 0.1; done"
            .formatted(folder);
    run = admin.submit(admin.newProject(ProjectFiles.script(script, "retries=2")), "job", "{}");
    Await.awaitLines(folder.resolve("trace"), 1);
  }

  @AfterEach
  void stop() {
    List.of(copy, original, server).forEach(Server::close);
  }

  private void copyHome() throws Exception {
    Process cp =
        new ProcessBuilder("cp", "-a", original.home().toString(), copy.home().toString()).start();
    assertThat(cp.waitFor()).isZero();
  }

  private void awaitWorkers(int count) {
    Await.await().until(() -> admin.get("/workers").each("id").size() == count);
  }

  private void assertThatTheJobRanOnce() throws Exception {
    Files.createFile(folder.resolve("go"));
    admin.awaitStatus(run, "SUCCEEDED");
    assertThat(folder.resolve("trace")).hasContent("started");
  }

  @Test
  void aCopyBecomesANewWorkerEvenWhileTheOriginalIsStopped() throws Exception {
    original.stop();
    copyHome();
    copy.startWorker(server.http().url());
    awaitWorkers(2);
    assertThat(copy.process().errors()).contains("is a copy of the folder of worker");

    original.startWorker(server.http().url());
    assertThatTheJobRanOnce();
  }

  @Test
  void aCopyThatLooksLikeARebootIsRefusedAndThenStartsAsANewWorker() throws Exception {
    copyHome();
    // As on a machine that was booted from a disk image, everything is the same except the boot id.
    Path worker = copy.home().resolve("worker");
    List<String> lines = Files.readAllLines(worker.resolve("identity"));
    JsonObject place = JsonParser.parseString(lines.get(2)).getAsJsonObject();
    place.addProperty("boot", "another");
    place.addProperty("path", worker.toRealPath().toString());
    place.addProperty("inode", Files.getAttribute(worker, "unix:ino").toString());
    Files.write(worker.resolve("identity"), List.of(lines.get(0), lines.get(1), place.toString()));
    // No supervisor of the original runs there.
    Folders.deleteRecursively(worker.resolve("supervisors"));

    Headway.Result refused = copy.startWorker(server.http().url()).process().finish();
    assertThat(refused.exitCode()).isNotZero();
    assertThat(refused.errors()).contains("it becomes a new worker");
    copy.startWorker(server.http().url());
    awaitWorkers(2);

    assertThat(original.process().isAlive()).isTrue();
    assertThatTheJobRanOnce();
  }

  @Test
  void aCopyThatLinksToTheSameFolderIsRefused() throws Exception {
    Files.createSymbolicLink(
        Files.createDirectory(copy.home()).resolve("worker"), original.home().resolve("worker"));
    try (Headway second =
        Headway.start(
            folder,
            Map.of("HEADWAY_WORKER_TOKEN", Server.WORKER_TOKEN),
            "worker",
            "--home",
            copy.home(),
            "--tracker",
            server.http().url())) {
      assertThat(second.finish().errors()).contains("Another worker is using");
    }
    assertThatTheJobRanOnce();
  }

  @Test
  void aHomeThatWasMovedKeepsItsWorkerAndItsJob() throws Exception {
    original.stop();
    Files.move(original.home(), copy.home());
    copy.startWorker(server.http().url());

    assertThatTheJobRanOnce();
    assertThat(admin.get("/workers").each("id")).hasSize(1);
  }

  @Test
  void aFolderOfTheFirstReleaseAdoptsItsJobOnceTheJobTrackerAgrees() throws Exception {
    original.stop();
    Path identity = original.home().resolve("worker/identity");
    Files.write(identity, Files.readAllLines(identity).subList(0, 2));
    original.startWorker(server.http().url());

    assertThatTheJobRanOnce();
  }
}
