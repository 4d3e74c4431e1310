package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What a CI pipeline does with {@code upload}: environments, commits, dry runs and its own token.
 */
class DeploymentIT extends JobTypeFixture {

  private static final String FLOW =
      "nodes: [{name: a, type: shell, config: {env.STAGE: '${stage}', script: 'echo \"in $STAGE\"'}}]\n";
  private static final String TRIGGER =
      "trigger: {schedule: {type: cron, value: '0 0 %d 1 1 ? 2099'}}\n";

  private String name;

  @BeforeEach
  void chooseName() {
    name = "p" + UUID.randomUUID();
  }

  private static ProjectFiles files() {
    return ProjectFiles.flow("f", FLOW)
        .file(
            "headway.yaml",
            "defaults: {stage: dev}\nenvironments: {prod: {stage: live}, test: {stage: trial}}");
  }

  private Path directory() {
    return folder.resolve("repository of " + name).resolve(name);
  }

  private String upload(int exitCode, Object... options) throws Exception {
    return cli()
        .says(
            exitCode,
            Stream.concat(Stream.of("upload", directory()), Stream.of(options)).toArray());
  }

  private JsonObject latestVersion() throws Exception {
    return admin
        .get("/projects/" + name + "/versions")
        .json()
        .getAsJsonArray("items")
        .get(0)
        .getAsJsonObject();
  }

  private String git(String... arguments) throws Exception {
    Process git =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(
                            "git",
                            "-c",
                            "user.name=Test",
                            "-c",
                            "user.email=test@example.org",
                            "-c",
                            "commit.gpgsign=false"),
                        Stream.of(arguments))
                    .toList())
            .directory(directory().getParent().toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(git.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void aVersionKeepsItsEnvironmentAndHandsItOn() throws Exception {
    files().writeTo(directory());

    assertThat(upload(2, "--env", "prd")).contains("Did you mean 'prod'?");
    assertThat(upload(0, "--env", "prod")).contains("version 1", "with the environment prod");
    assertThat(upload(0)).contains("version 2", "with the environment prod");
    String run = admin.ends(admin.submit(name, "f", "{}"), "SUCCEEDED");
    assertThat(upload(0, "--env", "none")).doesNotContain("environment");
    assertThat(admin.log(admin.ends(admin.submit(name, "f", "{}"), "SUCCEEDED"), "a"))
        .contains("in dev");

    assertThat(admin.log(run, "a")).contains("in live");
    assertThat(admin.get(run).text("environment")).isEqualTo("prod");
    assertThat(cli().says(3, "retry", idOf(run), "--from", "a", "--latest"))
        .contains("another environment");
    assertThat(admin.post("/projects/" + name + "/versions/1/restore", "").text("environment"))
        .isEqualTo("prod");
  }

  @Test
  void theServersDefaultAppliesToBothApisAndReplacesNoOtherEnvironment() throws Exception {
    try (InProcessServer own =
        new InProcessServer(folder.resolve("server"), "headway.default.environment=prod")) {
      Rest rest = own.rest();
      String project = rest.newProject(files());
      String versions = "/projects/" + project + "/versions";
      own.client().upload(project, files().zip());

      assertThat(rest.get(versions).each("environment")).containsExactly("prod", "prod");
      assertThat(
              rest.send("POST", versions + "?environment=test", files().zip()).text("environment"))
          .isEqualTo("test");
      assertThat(rest.send("POST", versions, files().zip()))
          .matches(
              reply ->
                  reply.status() == 422 && reply.body().contains("Name the one that you mean"));
    }
  }

  @Test
  void anUploadRecordsTheCommitAndWhetherTheTreeWasClean() throws Exception {
    Prerequisites.require("git");
    files().writeTo(directory());
    git("init");
    upload(0);
    assertThat(latestVersion().has("commit")).isFalse();

    git("add", ".");
    git("commit", "-m", "Add a flow");
    String commit = "{\"id\":\"" + git("rev-parse", "HEAD") + "\",\"isClean\":%s}";
    upload(0);
    assertThat(admin.get(admin.submit(name, "f", "{}")).json().get("commit"))
        .hasToString(commit.formatted(true));

    Files.writeString(directory().resolve("untracked.txt"), "");
    upload(0);
    assertThat(latestVersion().get("commit")).hasToString(commit.formatted(false));

    Files.writeString(directory().resolveSibling(".git/info/exclude"), "build/");
    cli().says(0, "upload", files().writeTo(directory().resolveSibling("build")), name);
    assertThat(latestVersion().has("commit")).isFalse();
    assertThat(
            admin
                .send("POST", "/projects/" + name + "/versions?commit=main", files().zip())
                .text("error"))
        .contains("full hash");
  }

  @Test
  void ifChangedMakesAVersionOnlyForOtherFilesOrAnotherEnvironment() throws Exception {
    files().file("run.sh", "true").writeTo(directory());
    assertThat(upload(0, "--if-changed")).contains("Uploaded version 1");

    assertThat(upload(0, "--if-changed")).contains("Nothing has changed since version 1");
    assertThat(upload(0, "--if-changed", "--env", "prod")).contains("Uploaded version 2");
    Files.writeString(directory().resolve("run.sh"), "exit");
    assertThat(upload(0, "--if-changed")).contains("Uploaded version 3");
    assertThat(directory().resolve("run.sh").toFile().setExecutable(true)).isTrue();
    assertThat(upload(0, "--if-changed")).contains("Uploaded version 4");
    Files.createDirectory(directory().resolve("out"));
    assertThat(upload(0, "--if-changed")).contains("Uploaded version 5");
    assertThat(upload(2, "--if-changed", "--env", "prd")).contains("no environment");
  }

  @Test
  void aZipThatWasOnlyMadeAgainIsUnchanged() throws Exception {
    cli().says(0, "upload", files().writeTo(directory()));

    assertThat(admin.send("POST", "/projects/" + name + "/versions?ifChanged=true", files().zip()))
        .matches(reply -> reply.status() == 200 && reply.text("isNew").equals("false"));
  }

  @Test
  void aDryRunListsFlowsSchedulesAndFilesAndStoresNothing() throws Exception {
    files()
        .file("gone.flow", FLOW)
        .file("timed.flow", TRIGGER.formatted(1) + FLOW)
        .file("untimed.flow", TRIGGER.formatted(1) + FLOW)
        .writeTo(directory());
    assertThat(upload(0, "--dry-run")).contains("added  timed/trigger", "That would be version 1");
    assertThat(admin.send("GET", "/projects/" + name, "").status()).isEqualTo(404);
    upload(0);
    admin.put(
        "/projects/" + name + "/flows/gone/schedules/default", "{'cron': '0 0 0 1 1 ? 2099'}");
    assertThat(upload(0, "--dry-run"))
        .isEqualTo("Nothing differs from version 1 of %s. Nothing was uploaded.\n", name);
    assertThat(upload(0, "--dry-run", "--env", "prod"))
        .contains("Environment: none -> prod", "changed  f\n");

    Files.delete(directory().resolve("gone.flow"));
    ProjectFiles.flow("f", "# Only a comment is new.\n" + FLOW)
        .file("new.flow", FLOW)
        .file("timed.flow", TRIGGER.formatted(2) + FLOW)
        .file("untimed.flow", FLOW)
        .writeTo(directory());

    assertThat(upload(0, "--dry-run"))
        .contains(
            "is paused",
            """
        Flows:
          removed  gone
          added    new
          changed  timed
          changed  untimed
        Schedules:
          paused   gone/default
          changed  timed/trigger
          removed  untimed/trigger
        Files:
          changed  f.flow
          removed  gone.flow
          added    new.flow
          changed  timed.flow
          changed  untimed.flow
        """);
    Files.writeString(directory().resolve("new.flow"), "nodes: []");
    assertThat(upload(2, "--dry-run")).contains("new.flow:1: error");
    assertThat(latestVersion().get("version").getAsInt()).isEqualTo(1);
    assertThat(admin.get("/schedules?project=" + name).body())
        .doesNotContain("has no flow")
        .contains("untimed");
  }

  @Test
  void aTokenForUploadsCanDoNothingElse() throws Exception {
    files().writeTo(directory());
    upload(0);
    String other = admin.newProject(files());
    assertThat(cli().says(2, "tokens", "--issue", "ci", "--upload-to", "absent"))
        .contains("doesn't exist");
    assertThat(
            admin
                .newUser("u" + name)
                .send(
                    "POST",
                    "/users/u" + name + "/tokens",
                    "{'name': 'ci', 'uploadTo': '" + name + "'}")
                .status())
        .isEqualTo(403);
    String token = cli().says(0, "tokens", "--issue", "ci", "--upload-to", name).strip();
    InProcessCli pipeline =
        new InProcessCli(
            folder, Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", token));
    Rest rest = admin.with("Authorization", "Bearer " + token);

    pipeline.says(0, "upload", directory(), "--dry-run");
    assertThat(pipeline.says(0, "upload", directory())).contains("version 2");

    assertThat(cli().says(0, "tokens")).contains("Only uploads to " + name);
    assertThat(pipeline.says(3, "upload", directory(), other))
        .contains("can only upload to project " + name);
    pipeline.says(3, "upload", directory(), other, "--dry-run");
    pipeline.says(3, "upload", directory(), "another" + name);
    for (Rest.Operation operation : admin.operations()) {
      if (!Set.of("upload", "planUpload").contains(operation.id())) {
        assertThat(
                rest.send(
                        operation.method(),
                        operation.path().replace("{project}", name).replaceAll("\\{\\w+}", "1"),
                        "")
                    .status())
            .as(operation.id())
            .isEqualTo(403);
      }
    }
    assertThat(
            server
                .http()
                .get(
                    "/manager?ajax=fetchprojectflows&project=" + name,
                    "Authorization",
                    "Bearer " + token)
                .body())
        .contains("can only upload")
        .doesNotContain("flowId");
    admin.delete("/projects/" + name);
    upload(0);
    assertThat(pipeline.says(3, "upload", directory())).contains("has been deleted");
  }
}
