package dev.headway.azkaban;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import dev.headway.testing.server.SharedInProcessServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedInProcessServer.class)
class RunRoutesIT {
  private static final String CLEANUP =
      """
      nodes:
        - {name: a, type: command, config: {command: 'false'}}
        - {name: b, type: noop, dependsOn: [a]}
        - {name: c, type: command, dependsOn: [b], condition: all_done, config: {command: echo tidied}}
      """;

  @Test
  void aCleanupRunsAfterItsGrandparentFailsAndTheRunStillFails(Client client) throws Exception {
    Run run =
        client
            .start(ProjectFiles.flow("f", CLEANUP), "f", "failureAction", "finishPossible")
            .ends("FAILED");
    assertThat(run.statuses()).isEqualTo(Map.of("a", "FAILED", "b", "CANCELLED", "c", "SUCCEEDED"));
    assertThat(run.output("c")).containsExactly("tidied");
  }

  @Test
  void underFinishCurrentThatCleanupIsCancelledAndTheUploadWarnsOfIt(Client client)
      throws Exception {
    String project = client.create();
    assertThat(
            Http.json(client.upload(project, ProjectFiles.flow("f", CLEANUP).zip()))
                .get("warn")
                .getAsString())
        .contains("all_done");
    assertThat(client.start(project, "f").ends("FAILED").status("c")).isEqualTo("CANCELLED");
  }

  @Test
  void cancelImmediatelyKillsTheOtherJobs(Client client, @TempDir Path folder) throws Exception {
    ProjectFiles files =
        ProjectFiles.of("end.job", "type=noop\ndependencies=bad,slow")
            .job("slow", "echo $$ > " + folder + "/pid; exec sleep 900")
            .job("bad", "until [ -s " + folder + "/pid ]; do sleep 0.05; done; exit 1");
    Run run = client.start(files, "end", "failureAction", "cancelImmediately").ends("KILLED");
    assertThat(run.statuses())
        .isEqualTo(Map.of("bad", "FAILED", "slow", "KILLED", "end", "CANCELLED"));
    assertThat(Await.lines(folder.resolve("pid"))).hasSize(1).noneMatch(Processes::isAlive);
  }

  @Test
  void optionsReachJobsInsideEmbeddedFlows(Client client) throws Exception {
    ProjectFiles files =
        ProjectFiles.flow(
            "f",
            """
        config: {day: monday, mood: calm}
        nodes:
          - name: inner
            type: flow
            nodes:
              - {name: skipped, type: command, config: {command: 'false'}}
              - {name: say, type: command, dependsOn: [skipped], config: {command: 'echo ${day} ${mood}'}}
        """);
    Run run =
        client
            .start(
                files,
                "f",
                "disabled",
                "[{\"id\": \"inner\", \"children\": [\"skipped\"]}]",
                "runtimeProperty[ROOT][day]",
                "friday",
                "runtimeProperty[inner:say][mood]",
                "glad")
            .ends("SUCCEEDED");
    assertThat(run.status("inner:skipped")).isEqualTo("SKIPPED");
    assertThat(run.output("inner:say")).containsExactly("friday glad");
  }

  @Test
  void wrongOptionsStartNothingAndUnknownNamesAreMentioned(Client client) throws Exception {
    String project = client.project(ProjectFiles.script("true"));
    assertThat(client.execute(project, "job", "disabled", "[{").get("error").getAsString())
        .contains("JSON array");
    assertThat(
            client
                .execute(project, "job", "flowOverride[a]", "1", "runtimeProperty[job][b]", "2")
                .get("error")
                .getAsString())
        .contains("mixed");
    assertThat(client.execute(project, "jbo").get("error").getAsString()).contains("jbo");
    assertThat(
            client.execute(project, "job", "disabled", "[\"ghost\"]").get("message").getAsString())
        .contains("'ghost'")
        .matches(".* \\d+");
  }

  @Test
  void aSecondRunIsSkippedUnlessItMayRunAlongside(Client client) throws Exception {
    String project = client.project(ProjectFiles.script("sleep 900"));
    Run first = client.start(project, "job");
    JsonObject skipped = client.execute(project, "job");
    Run second = client.start(project, "job", "concurrentOption", "concurrent");

    assertThat(skipped.get("execid").getAsInt()).isEqualTo(-1);
    assertThat(skipped.get("error").getAsString()).contains("already running");
    assertThat(running(client, project))
        .isEqualTo("{\"execIds\":[%d,%d]}".formatted(first.id(), second.id()));
    first.cancel().ends("KILLED");
    second.cancel().ends("KILLED");
    assertThat(running(client, project)).isEqualTo("{}");
    assertThat(first.ask("cancelFlow").get("error").getAsString()).contains("not running");
  }

  @Test
  void anUpdateHoldsOnlyWhatChanged(Client client) throws Exception {
    Run run =
        client.start(
            ProjectFiles.script("sleep 900", "dependencies=first").job("first", "true"), "job");
    Await.await().until(() -> run.status("job").equals("RUNNING"));
    long seen = run.node("").get("updateTime").getAsLong();
    assertThat(run.ask("fetchexecflowupdate", "lastUpdateTime", seen).keySet())
        .contains("status")
        .doesNotContain("nodes");

    JsonObject update =
        run.cancel().ends("KILLED").ask("fetchexecflowupdate", "lastUpdateTime", seen);
    assertThat(update.getAsJsonArray("nodes"))
        .extracting(node -> node.getAsJsonObject().get("id").getAsString())
        .containsExactly("job");
  }

  @Test
  void eachAttemptHasItsOwnLog(Client client) throws Exception {
    Run run =
        client
            .start(
                ProjectFiles.script(
                    "echo try $N; [ $N = 2 ]", "env.N=${azkaban.job.attempt}", "retries=5"),
                "job")
            .ends("SUCCEEDED");
    assertThat(run.node("job").getAsJsonArray("pastAttempts")).hasSize(2);
    assertThat(run.output("job")).containsExactly("try 2");
    assertThat(run.read("fetchExecJobLogs", "jobId", "job", "attempt", 0))
        .contains(" INFO - try 0\n", " ERROR - Exit code 1.\n");
  }

  @Test
  void logsAreEscapedToAsciiAndCountedInBytes(Client client) throws Exception {
    Run run = client.start(ProjectFiles.script("echo '<b>\": & é 地 😀'"), "job").ends("SUCCEEDED");
    JsonObject page =
        run.ask("fetchExecJobLogs", "jobId", "job", "offset", 0, "length", Long.MAX_VALUE);
    assertThat(page.get("data").getAsString())
        .contains("&lt;b&gt;&quot;: &amp; &eacute; &#22320; &#128512;");
    assertThat(page.get("length").getAsInt()).isEqualTo(run.log("job").getBytes(UTF_8).length);
  }

  private static String running(Client client, String project) throws Exception {
    return client
        .post("/executor", "ajax", "getRunning", "project", project, "flow", "job")
        .toString();
  }
}
