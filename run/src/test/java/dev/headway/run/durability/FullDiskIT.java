package dev.headway.run.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SmallDisks;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server whose home is on a small disk of its own, in a mount namespace. */
@Thorough
class FullDiskIT {
  @TempDir Path folder;

  @Test
  void newWorkIsRefusedWithTheReasonAndWhatHadBegunEndsOnceThereIsRoom() throws Exception {
    Prerequisites.require("root", System.getProperty("user.name").equals("root"));
    Prerequisites.require("unshare");
    Path disk = Files.createDirectory(folder.resolve("disk"));
    try (Headway server =
            new Headway(
                folder,
                Map.of(
                    "HEADWAY_ADMIN_PASSWORD",
                    Server.PASSWORD,
                    "HEADWAY_WORKER_TOKEN",
                    Server.WORKER_TOKEN),
                List.of(
                    "unshare",
                    "-m",
                    "sh",
                    "-c",
                    "mount -t tmpfs -o size=150m tmpfs \"$1\" && exec \"$0\" server --home \"$1/home\" --port 0 --slots 0",
                    Headway.LAUNCHER.toString(),
                    disk.toString()));
        Server worker = new Server(folder.resolve("worker"))) {
      Http http = Server.awaitReady(server);
      worker.startWorker(http.url());
      Rest admin = Rest.withPassword(http.url(), "admin", Server.PASSWORD).withNewToken("admin");
      Client client = new Client(http, Server.PASSWORD);
      String project =
          admin.newProject(
              ProjectFiles.script(
                  "echo x >> %s; while [ ! -e %s ]; do sleep 0.1; done; seq 100000; echo > %s"
                      .formatted(
                          folder.resolve("starts"), folder.resolve("go"), folder.resolve("ends"))));
      Run run = client.start(project, "job");
      Await.awaitLines(folder.resolve("starts"), 1);

      Path ballast = Path.of("/proc/" + server.pid() + "/root" + disk, "ballast");
      Files.write(ballast, new byte[60 << 20]);
      assertThat(
              admin
                  .send(
                      "POST",
                      "/projects/" + project + "/flows/job/runs",
                      "{'concurrency': 'IGNORE'}")
                  .text("error"))
          .startsWith("The server's disk is nearly full");
      assertThat(
              admin
                  .send(
                      "POST",
                      "/projects/" + project + "/versions",
                      ProjectFiles.script("true").zip())
                  .status())
          .isEqualTo(503);

      assertThatThrownBy(() -> Files.write(ballast, new byte[150 << 20]))
          .hasMessageContaining("No space");
      Files.createFile(folder.resolve("go"));
      Await.awaitLines(folder.resolve("ends"), 1);
      assertThat(run.status("job")).isEqualTo("RUNNING");
      Files.delete(ballast);

      Await.await().until(() -> http.get("/health/ready").statusCode() == 200);
      assertThat(
              run.ends("SUCCEEDED")
                  .output("job")
                  .equals(IntStream.rangeClosed(1, 100_000).mapToObj(String::valueOf).toList()))
          .isTrue();
      assertThat(folder.resolve("starts")).hasContent("x");
    }
  }

  @Test
  void onAFullDiskTheServerStartsAndAKillWorks() throws Exception {
    Path disk = folder.resolve("disk");
    try (SmallDisks disks = new SmallDisks(96, List.of(disk));
        Server server = new Server(folder).withHome(disk.resolve("home"))) {
      Files.writeString(
          Files.createDirectories(disks.outside(server.home().resolve("conf")))
              .resolve("headway.properties"),
          "headway.disk.reserve=32m");
      Path temporary = Files.createDirectory(disks.outside(disk.resolve("tmp")));
      server
          .startedBy(disks.launcher())
          .withTemporaryFolder(disk.resolve(temporary.getFileName()))
          .start();
      Run run =
          server
              .client()
              .start(
                  ProjectFiles.script(
                      "echo $$ >%1$s/pid; until [ -e %1$s/go ]; do sleep 0.05; done; seq 3000000; echo >%1$s/printed; exec sleep 900"
                          .formatted(folder)),
                  "job");
      String pid = Await.awaitLines(folder.resolve("pid"), 1).get(0);
      server.stop();
      Files.createFile(folder.resolve("go"));
      Await.awaitLines(folder.resolve("printed"), 1);
      disks.fill(disk);

      run = run.on(server.start().client());
      disks.fill(disk);

      assertThat(run.cancel().ends("KILLED").log("job"))
          .contains("left out, because the server's disk was full");
      assertThat(Processes.isAlive(pid)).isFalse();
    }
  }
}
