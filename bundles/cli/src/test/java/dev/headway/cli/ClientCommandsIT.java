package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.SharedInProcessServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The commands that call a server. */
@ExtendWith(SharedInProcessServer.class)
class ClientCommandsIT {
  @TempDir Path folder;
  private InProcessServer server;
  private InProcessCli cli;

  @BeforeEach
  void connect(InProcessServer shared) {
    server = shared;
    cli = new InProcessCli(folder, server.clientVariables());
  }

  private String submit(String project) throws Exception {
    return JsonParser.parseString(cli.says(0, "submit", project, "--json"))
        .getAsJsonObject()
        .get("id")
        .getAsString();
  }

  @Test
  void aFailedRunIsExplainedRepairedAndRetried() throws Exception {
    Path project =
        new ProjectFiles()
            .job("first", "echo once")
            .job(
                "load",
                "echo \"with $KEY\"; [ \"$KEY\" = right-key ]",
                "dependencies=first",
                "env.KEY=${secret.key}")
            .writeTo(folder.resolve("sales"));
    assertThat(cli.says(0, "upload", project))
        .contains("Uploaded version 1 of sales. Its flows: load.")
        .doesNotContain("warning");
    String failed = cli.says(1, "submit", "sales", "--wait");
    String run = failed.replaceFirst("(?s)Submitted run (\\d+).*", "$1");
    assertThat(failed).contains("of sales/load is FAILED. Job load failed.");
    assertThat(cli.says(0, "why", run))
        .contains("  load is FAILED.", "secret.key")
        .doesNotContain("first");
    assertThat(cli.says(0, "runs", "sales", "--status", "failed"))
        .containsPattern(run + " +sales +load +FAILED");
    cli.typing("right-key\r\n", "secrets", "sales", "--set", "key");
    assertThat(cli.says(0, "retry", run, "--wait")).contains("is SUCCEEDED.");
    assertThat(cli.says(0, "status", run))
        .containsPattern("first +SUCCEEDED +0")
        .containsPattern("load +SUCCEEDED +1");
    assertThat(cli.says(0, "logs", run, "load")).contains("INFO - with ********");
    assertThat(cli.says(2, "status", "987654", "--json"))
        .contains("{\"error\":\"There is no run 987654.\"}");
  }

  @Test
  void aRunIsPausedKilledAndMarked() throws Exception {
    cli.says(0, "upload", ProjectFiles.script("sleep 600").writeTo(folder.resolve("endless")));
    String run = submit("endless");
    assertThat(cli.says(0, "pause", run)).contains("is PAUSED. Paused by admin.");
    assertThat(cli.says(1, "kill", run, "--wait")).contains("is KILLED. Cancelled by admin.");
    assertThat(cli.says(0, "succeed", run, "job")).contains("is SUCCEEDED.");
  }

  @Test
  void aUserIsAddedGivenRightsAndAToken(@TempDir Path home) throws Exception {
    cli.says(0, "upload", ProjectFiles.script("true").writeTo(folder.resolve("any")), "shared");
    assertThat(cli.typing("long enough", "users", "ann", "--password", "--groups", "etl").out())
        .containsPattern("ann +store +etl");
    cli.says(0, "grant", "shared", "--group", "etl", "read");
    Map<String, String> ann = new HashMap<>();
    ann.put("HEADWAY_TOKEN", cli.says(0, "tokens", "--user", "ann", "--issue", "a script").strip());
    ann.put("HEADWAY_URL", server.http().url() + "/");
    assertThat(new InProcessCli(home, ann).run("projects").out())
        .contains("shared")
        .hasLineCount(2);
    assertThat(new InProcessCli(home, ann).run("submit", "shared").errors())
        .contains("ann lacks the right EXECUTE");
  }
}
