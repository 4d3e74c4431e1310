package dev.headway.run.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The process that copies a job's output is not scheduled for a while, as on a very busy machine.
 */
@Thorough
class SlowCopierIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"true", "nohup sleep 600 & echo $! >%1$s/daemon"})
  void theLastLinesOfAJobAreWaitedFor(String first) throws Exception {
    try (Server server = new Server(folder.resolve("server")).start()) {
      Run run = start(server, first);
      long copier = endWithStoppedCopier(server);
      // Longer than the worker waits for output that a daemon holds open.
      Thread.sleep(3000);
      Processes.signal("CONT", copier);

      assertThat(run.ends("SUCCEEDED").output("job")).containsExactly("one", "two");
      assertThat(run.log("job")).doesNotContain("may be missing");
    } finally {
      Await.lines(folder.resolve("daemon")).forEach(Processes::kill);
    }
  }

  @Test
  void aLogSaysSoIfTheyNeverCome() throws Exception {
    try (Server server = new Server(folder.resolve("server")).start()) {
      Run run = start(server, "true");
      endWithStoppedCopier(server);

      assertThat(run.ends("SUCCEEDED").log("job"))
          .contains("The end of the job's output may be missing");
    }
  }

  private Run start(Server server, String first) throws Exception {
    String script =
        first
            + "; echo one; echo >%1$s/ready; until [ -e %1$s/go ]; do sleep 0.05; done; echo two; echo >%1$s/done";
    return server.client().start(ProjectFiles.script(script.formatted(folder)), "job");
  }

  /** Returns the copier's pid. */
  private long endWithStoppedCopier(Server server) throws Exception {
    Await.awaitLines(folder.resolve("ready"), 1);
    long copier = server.copiers().get(0).pid();
    Processes.signal("STOP", copier);
    Files.createFile(folder.resolve("go"));
    Await.awaitLines(folder.resolve("done"), 1);
    return copier;
  }
}
