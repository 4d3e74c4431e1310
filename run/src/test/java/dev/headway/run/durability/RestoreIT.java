package dev.headway.run.durability;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store is lost, and is restored from a backup that is older than the end of two runs. */
@Thorough
class RestoreIT {
  @TempDir Path folder;

  private Headway.Result restored(Server server, String token, String... arguments)
      throws Exception {
    try (Headway headway =
        Headway.start(
            folder,
            Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", token),
            Stream.concat(Stream.of("restored"), Stream.of(arguments)).toArray())) {
      return headway.finish();
    }
  }

  @Test
  void nothingRunsAgainUnlessAnAdminChoosesItAndNoIdIsIssuedTwice() throws Exception {
    try (Server server = new Server(folder.resolve("server")).start()) {
      Rest admin = server.rest();
      String token = admin.newToken("admin");
      String trace = "echo $JOB_NAME >> " + folder.resolve("trace");
      String project =
          admin.newProject(new ProjectFiles().job("a", trace).job("b", trace).job("c", trace));
      admin.put("/admission", "{'isOpen': false}");
      String first = admin.submit(project, "a", "{}");
      String second = admin.submit(project, "b", "{}");
      Path backup = folder.resolve("backup.zip");
      assertThat(Headway.run(folder, "backup", backup, "--home", server.home()).exitCode())
          .isZero();
      admin.put("/admission", "{'isOpen': true}");
      String forgotten = admin.submit(project, "c", "{}");
      for (String run : List.of(first, second, forgotten)) {
        admin.awaitStatus(run, "SUCCEEDED");
      }
      server.stop();
      Folders.deleteRecursively(server.home().resolve("store"));
      Files.delete(folder.resolve("trace"));

      assertThat(Headway.run(folder, "restore", backup, "--home", server.home()).out())
          .contains("start held");
      admin = server.start().rest();
      admin.put("/admission", "{'isOpen': true}");
      String fresh = admin.submit(project, "c", "{}");
      assertThat(fresh).isNotEqualTo(forgotten);
      assertThat(admin.get(first).text("reason")).contains("restored from a backup");
      assertThat(admin.get("/overview").body()).contains("restored from a backup");
      assertThat(restored(server, token).out())
          .contains("run:1", "run:2", "These jobs had not ended: b.");
      assertThat(restored(server, token, "rerun", "2").errors()).contains("such as run:12");
      assertThat(restored(server, token, "rerun", "run:2").out())
          .containsPattern("run:2 .* rerun ");
      assertThat(folder.resolve("trace")).doesNotExist();

      assertThat(restored(server, token, "abandon", "--all").out()).contains("not held");
      admin.awaitStatus(first, "KILLED");
      admin.awaitStatus(second, "SUCCEEDED");
      admin.awaitStatus(fresh, "SUCCEEDED");
      assertThat(Await.lines(folder.resolve("trace"))).containsExactlyInAnyOrder("b", "c");
    }
  }
}
