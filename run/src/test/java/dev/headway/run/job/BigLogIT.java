package dev.headway.run.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Thorough
class BigLogIT {
  @Test
  void outputManyTimesTheHeapKeepsItsHeadAndTailAndHoldsNothingUp(@TempDir Path folder)
      throws Exception {
    String script =
        """
        echo first
        head -c 50000000 /dev/zero | tr '\\0' x
        echo
        yes 'one of very many lines, each much like the last' | head -c 350000000
        echo; echo last
        echo > %s/printed
        sleep 900
        """
            .formatted(folder);
    try (Server server =
        new Server(folder).withVariable("HEADWAY_JAVA_OPTIONS", "-Xmx128m").start()) {
      Run chatty = server.client().start(ProjectFiles.script(script), "job");
      server.client().start(ProjectFiles.script("true"), "job").ends("SUCCEEDED");
      Await.awaitLines(folder.resolve("printed"), 1);
      JsonObject head =
          chatty.ask("fetchExecJobLogs", "jobId", "job", "offset", 0, "length", Integer.MAX_VALUE);
      assertThat(head.get("data").getAsString()).contains(" INFO - first\n");

      String log = chatty.cancel().ends("KILLED").log("job");
      assertThat(log.length()).isBetween(64 << 20, 65 << 20);
      assertThat(log.substring(64 << 20))
          .contains("bytes of output are left out here", " INFO - last\n");
      assertThat(
              chatty
                  .ask("fetchExecJobLogs", "jobId", "job", "offset", 0, "length", (4 << 20) + 1)
                  .get("length")
                  .getAsInt())
          .isEqualTo(4 << 20);
      assertThat(server.stop().errors()).doesNotContain("ERROR");
    }
  }
}
