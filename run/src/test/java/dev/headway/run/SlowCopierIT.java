package dev.headway.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Patiently;
import dev.headway.run.harness.ProjectFiles;
import dev.headway.run.harness.Run;
import dev.headway.run.harness.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The process that copies a job's output gets no turn for a while, as on a very busy machine. */
class SlowCopierIT {
  @TempDir Path folder;

  @Test
  void theLastLinesOfAJobAreWaitedFor() throws Exception {
    try (Server server = new Server(folder.resolve("server")).start()) {
      String script =
          "echo one; echo >%1$s/ready; until [ -e %1$s/go ]; do sleep 0.05; done; echo two; echo >%1$s/done";
      Run run = server.client().start(ProjectFiles.script(script.formatted(folder)), "job");
      Patiently.awaitLines(folder.resolve("ready"), 1);
      ProcessHandle copier =
          ProcessHandle.of(server.process().pid())
              .orElseThrow()
              .descendants()
              .filter(process -> process.info().commandLine().orElse("").contains("cat job - gate"))
              .findFirst()
              .orElseThrow();

      signal("STOP", copier);
      Files.createFile(folder.resolve("go"));
      Patiently.awaitLines(folder.resolve("done"), 1);
      // Longer than the worker waits for output that a daemon holds open.
      Thread.sleep(3000);
      signal("CONT", copier);

      assertThat(run.ends("SUCCEEDED").output("job")).containsExactly("one", "two");
    }
  }

  private static void signal(String name, ProcessHandle process) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }
}
