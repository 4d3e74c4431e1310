package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Retries of a failed run, with a real worker and its files. */
class RetryCommandsIT {
  @TempDir static Path folder;
  private static InProcessServer server;
  private static Rest admin;
  private static Map<String, String> environment;

  @BeforeAll
  static void start() throws Exception {
    server = new InProcessServer(folder);
    admin = server.rest();
    environment =
        Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", admin.newToken("admin"));
  }

  @AfterAll
  static void stop() throws Exception {
    server.close();
  }

  private static String says(int exitCode, Object... arguments) throws Exception {
    return new InProcessCli(folder, environment).says(exitCode, arguments);
  }

  private static ProjectFiles loading(String script, String... properties) {
    return new ProjectFiles()
        .job("extract", "echo 7 >> staged; echo '{\"rows\": 1}' > \"$JOB_OUTPUT_PROP_FILE\"")
        .job(
            "load",
            script,
            Stream.concat(Stream.of("dependencies=extract"), Stream.of(properties))
                .toArray(String[]::new));
  }

  private static String idOf(String run) {
    return run.substring(run.lastIndexOf('/') + 1);
  }

  private static String log(String run, String job) throws Exception {
    return admin.get(run + "/jobs/" + job + "/log").text("text");
  }

  private static Map<String, String> properties(String run, String job, int attempt)
      throws Exception {
    return admin
        .get(run + "/jobs/" + job + "/properties?attempt=" + attempt)
        .json()
        .getAsJsonArray("properties")
        .asList()
        .stream()
        .map(JsonElement::getAsJsonObject)
        .collect(
            Collectors.toMap(
                item -> item.get("key").getAsString(), item -> String.valueOf(item.get("value"))));
  }

  @Test
  void aRetryOnTheLatestVersionHasTheNewCodeAndTheOldResults() throws Exception {
    String project = admin.newProject(loading("exit 1").file("stale.sql", "gone"));
    String run = admin.submit(project, "load", "{}");
    admin.awaitStatus(run, "FAILED");
    admin.send(
        "POST",
        "/projects/" + project + "/versions",
        loading("echo \"$(cat staged) and $ROWS;\" *.sql", "env.ROWS=${rows}")
            .file("new.sql", "")
            .zip());

    assertThat(says(1, "retry", idOf(run), "--wait"))
        .contains("stays on version 1, although version 2", "--latest");
    says(0, "retry", idOf(run), "--latest", "--wait");

    assertThat(log(run, "load")).contains("7 and 1; new.sql\n");
    JsonObject shown = admin.get(run).json();
    JsonObject load = shown.getAsJsonArray("nodes").get(1).getAsJsonObject();
    assertThat(shown.get("version").getAsInt()).isEqualTo(2);
    assertThat(load.get("version").getAsInt()).isEqualTo(2);
    assertThat(load.getAsJsonArray("pastAttempts"))
        .map(past -> past.getAsJsonObject().get("version").getAsInt())
        .containsExactly(1, 1);
  }

  @Test
  void eachAttemptShowsThePropertiesThatItRanWithAndNoSecret() throws Exception {
    String project =
        admin.newProject(
            loading(
                "echo \"at $AT\"; exit 1",
                "mode=first",
                "env.AT=$(new('java.util.Date').getTime())",
                "url=db://${secret.key}@host"));
    admin.put("/projects/" + project + "/secrets/key", "{'value': 'not-to-be-shown'}");
    String run = admin.submit(project, "load", "{}");
    admin.awaitStatus(run, "FAILED");
    String firstLog = log(run, "load");

    admin.put(
        "/projects/" + project + "/flows/load/jobs/load/override",
        "{'properties': {'command': 'true', 'mode': 'second'}}");
    admin.post(run + "/retry", "{}");
    admin.awaitStatus(run, "SUCCEEDED");

    Map<String, String> first = properties(run, "load", 0);
    assertThat(first)
        .containsEntry("mode", "\"first\"")
        .containsEntry("url", "\"db://********@host\"");
    assertThat(firstLog).contains("at " + first.get("env.AT").replace("\"", "") + "\n");
    assertThat(first.get("working.dir")).contains(server.home().toString());
    assertThat(first.toString()).doesNotContain("not-to-be-shown");
    assertThat(properties(run, "load", 1)).containsEntry("mode", "\"second\"");
  }

  @Test
  void aRerunHasItsFilesUntilTheyAreDeletedAndThenSaysSo() throws Exception {
    String run =
        admin.submit(
            admin.newProject(loading("echo \"found $(cat staged | wc -l)\"")), "load", "{}");
    admin.awaitStatus(run, "SUCCEEDED");
    says(0, "retry", idOf(run), "--from", "load", "--wait");
    assertThat(log(run, "load")).contains("found 1");

    try (Stream<Path> directories = Files.list(server.home().resolve("worker/runs"))) {
      PathUtils.deleteDirectory(
          directories
              .filter(path -> path.getFileName().toString().startsWith(idOf(run) + "-"))
              .findFirst()
              .orElseThrow()
              .toRealPath());
    }
    // Until the worker has reported that the directory is gone, the retry is accepted and the
    // attempt fails.
    Await.await()
        .until(
            () -> {
              Rest.Reply reply = admin.send("POST", run + "/jobs/load/rerun", "{}");
              if (reply.status() == 204) {
                assertThat(admin.awaitStatus(run, "FAILED").body())
                    .contains("directory has been deleted");
              }
              return reply.body().contains("MISSING_FILES");
            });

    assertThat(says(3, "retry", idOf(run), "--from", "load"))
        .contains("--rerun-earlier", "--without-files");
    says(0, "retry", idOf(run), "--from", "load", "--without-files", "--wait");
    assertThat(log(run, "load")).contains("found 0");
    says(0, "retry", idOf(run), "--from", "load", "--rerun-earlier", "--wait");
    assertThat(log(run, "load")).contains("found 1");
  }

  @Test
  void brokenOutputsFailTheJobAndARunPastAFailureSaysSoInLists() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.script(
                "echo '{\"n\": , \"target\": \"staging\"}' > \"$JOB_OUTPUT_PROP_FILE\"",
                "job.succeed.on.failure=true"));

    assertThat(says(0, "submit", project, "--wait"))
        .contains(
            "It succeeded although job failed.",
            "job is FAILED_SUCCEEDED. Its outputs",
            "in the value of 'n'");
    assertThat(says(0, "runs", project)).contains("SUCCEEDED (past a failure)");
  }

  @Test
  void theCommandLineRefusesAParameterThatNoJobWouldSeeAndCanSetItForTheJob() throws Exception {
    String project =
        admin.newProject(ProjectFiles.script("[ \"$DAY\" = 2 ]", "day=1", "env.DAY=${day}"));

    assertThat(says(2, "submit", project, "-p", "day=2")).contains("--set job:day=VALUE");
    assertThat(says(2, "submit", project, "-p", "Day=2")).contains("it uses 'day'");
    says(0, "submit", project, "--set", "job:day=2", "--wait");
  }
}
