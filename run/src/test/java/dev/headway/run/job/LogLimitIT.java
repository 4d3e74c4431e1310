package dev.headway.run.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a job prints takes a bounded part of the disk, whether or not a worker is there. */
@Thorough
class LogLimitIT {
  @TempDir Path folder;

  private String held(String then) {
    return "echo first; echo >%1$s/ready; until [ -e %1$s/go ]; do sleep 0.05; done; %2$s; echo last; echo >%1$s/done"
        .formatted(folder, then);
  }

  private static long megabytesIn(Path path) throws Exception {
    Process du = new ProcessBuilder("du", "-sm", path.toString()).start();
    return Long.parseLong(du.inputReader().readLine().split("\t", 2)[0]);
  }

  @Test
  void aFloodWhileTheServerIsDownStaysWithinTheLimit() throws Exception {
    try (Server server = new Server(folder).withSettings("headway.log.limit=1m").start()) {
      Run run =
          server
              .client()
              .start(ProjectFiles.script(held("yes 0123456789 | head -c 500000000; echo")), "job");
      Await.awaitLines(folder.resolve("ready"), 1);
      server.crash();

      Files.createFile(folder.resolve("go"));
      Await.awaitLines(folder.resolve("done"), 1);

      assertThat(megabytesIn(server.home().resolve("worker/projects"))).isLessThanOrEqualTo(23);
      String log = run.on(server.start().client()).ends("SUCCEEDED").log("job");
      assertThat(log)
          .contains(" - first\n", "bytes of output are left out here", " - last\n")
          .doesNotContain("\0");
    }
  }

  @Test
  void aJobThatPrintsToAFullDiskGoesOnAndIsToldWhatItLost() throws Exception {
    Prerequisites.require("root", System.getProperty("user.name").equals("root"));
    Path disk = Files.createDirectory(folder.resolve("disk"));
    try (Server server =
        new Server(folder)
            .withSettings("headway.worker.folder=" + disk, "headway.disk.reserve=1m")
            .startedBy(
                List.of(
                    "unshare",
                    "-m",
                    "sh",
                    "-c",
                    "mount -t tmpfs -o size=24m tmpfs \"$0\" && exec \"$@\"",
                    disk.toString(),
                    Headway.LAUNCHER.toString()))
            .start()) {
      Files.createFile(folder.resolve("go"));

      Run run =
          server
              .client()
              .start(
                  ProjectFiles.script(
                      held("cat /dev/zero >ballast 2>/dev/null; seq 400000 && rm ballast")),
                  "job");

      assertThat(run.ends("SUCCEEDED").log("job"))
          .contains(" - first\n", " - last\n", "disk was full");
    }
  }
}
