package dev.headway.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** Every way of starting a run checks the flow's declared parameters. */
class DeclaredParametersIT extends JobTypeFixture {

  private static final String FLOW =
      """
      parameters:
        day: {type: date, required: true}
        mode: {type: choice, choices: [full, %s], default: full}
        dsn: {type: secret, default: ''}
      nodes:
        - {name: a, type: shell, config: {env.DSN: '${dsn}', env.A: '${day} ${mode}', script: 'echo "got $A [$DSN] ${#DSN}"'}}
      """;
  private static final ProjectFiles LOAD = ProjectFiles.flow("load", FLOW.formatted("delta"));
  private static final String EACH_DAY = "day=${headway.logical.date}";

  @Test
  void bothApisAndTheCommandLineRefuseBeforeAnythingIsStored() throws Exception {
    String project = admin.newProject(LOAD);

    assertThat(cli().says(2, "submit", project)).contains("needs the parameter 'day'");
    assertThat(
            cli()
                .says(
                    2,
                    "run",
                    LOAD.writeTo(folder.resolve("p")),
                    "-p",
                    "day=2026-03-02",
                    "-p",
                    "mod=full"))
        .contains("Did you mean 'mode'?");
    assertThat(
            admin.send(
                "POST",
                "/projects/" + project + "/flows/load/runs",
                "{'parameters': {'day': '2026/03/02'}}"))
        .matches(
            reply -> reply.status() == 400 && reply.body().contains("Did you mean '2026-03-02'?"));
    assertThat(
            server
                .client()
                .execute(
                    project,
                    "load",
                    "flowOverride[day]",
                    "2026-03-02",
                    "flowOverride[mode]",
                    "detla")
                .toString())
        .contains("error", "Did you mean 'delta'?");
    assertThat(cli().says(2, "schedule", "set", project, "load", "--cron", "0 4 * * *"))
        .contains("${headway.logical.date}");
    assertThat(
            cli()
                .says(
                    2,
                    "backfill",
                    project,
                    "load",
                    "--from",
                    "2020-01-01",
                    "--to",
                    "2020-01-02",
                    "-p",
                    "day=soon"))
        .contains("must be a date");
    assertThat(admin.get("/runs?project=" + project).each("id")).isEmpty();
    assertThat(admin.get("/schedules?project=" + project).each("name")).isEmpty();
    assertThat(admin.get("/backfills").each("project")).doesNotContain(project);
  }

  @Test
  void aSecretParameterReachesItsJobsAndIsNeitherShownNorStoredInTheClear() throws Exception {
    String project = admin.newProject(LOAD);
    Path secrets = Files.writeString(folder.resolve("secrets"), "dsn=on-${the}-schedule");
    cli()
        .says(
            0,
            "schedule",
            "set",
            project,
            "load",
            "--cron",
            "0 0 * * *",
            "-p",
            EACH_DAY,
            "--secrets-file",
            secrets);
    cli()
        .says(
            0,
            "schedule",
            "set",
            project,
            "load",
            "--cron",
            "0 1 * * *",
            "-p",
            EACH_DAY,
            "--secrets-file",
            secrets);
    cli()
        .says(
            0,
            "backfill",
            project,
            "load",
            "--from",
            "2020-01-02",
            "--to",
            "2020-01-02",
            "-p",
            "mode=delta");
    String backfilled = firstRunOf(project);
    String direct =
        admin.ends(
            admin.submit(
                project, "load", "{'parameters': {'day': '2026-03-02', 'dsn': 'given-directly'}}"),
            "SUCCEEDED");

    assertThat(admin.log(backfilled, "a")).contains("got 2020-01-02 delta [********] 18");
    assertThat(admin.log(direct, "a")).contains("got 2026-03-02 full [********] 14");
    assertThat(admin.get(direct).body())
        .contains("\"parameters\":{\"day\":\"2026-03-02\",\"dsn\":\"********\"}");
    StringBuilder seen =
        new StringBuilder(
            admin.get("/schedules?project=" + project).body()
                + admin.get(backfilled).body()
                + admin.get(direct + "/jobs/a/properties").body()
                + server.client().post("/executor", "ajax", "flowInfo", "execid", idOf(direct)));
    for (File file : FileUtils.listFiles(server.home().resolve("store").toFile(), null, false)) {
      seen.append(Files.readString(file.toPath(), ISO_8859_1));
    }
    assertThat(seen.toString().contains("secret.parameter.dsn"))
        .as("the store's files were read")
        .isTrue();
    assertThat(Stream.of("given-directly", "-schedule").filter(seen.toString()::contains))
        .isEmpty();
  }

  @Test
  void anUploadNamesTheSchedulesThatNoLongerFitAndTheirTicksSayWhy() throws Exception {
    String project = admin.newProject(LOAD);
    String schedules = "/projects/" + project + "/flows/load/schedules/";
    String options = "'options': {'parameters': {'day': '${headway.logical.date}', 'mode': '%s'}}}";
    admin.put(schedules + "fits", "{'cron': '0 0 0 1 1 ? 2099', " + options.formatted("full"));
    admin.put(schedules + "often", "{'cron': '* * * ? * *', " + options.formatted("delta"));

    assertThat(
            cli()
                .says(
                    0,
                    "upload",
                    ProjectFiles.flow("load", FLOW.formatted("changes"))
                        .writeTo(folder.resolve("p")),
                    project))
        .contains("The schedule 'often' of flow load no longer fits", "'mode' is 'delta'")
        .doesNotContain("'fits'");

    Await.await()
        .until(
            () ->
                admin
                    .get(schedules + "often/ticks")
                    .body()
                    .contains("must be one of 'full', 'changes'"));
    admin.post(schedules + "often/pause", "");
    assertThat(admin.send("POST", schedules + "often/resume", "").body())
        .contains("'mode' is 'delta'");
  }

  @Test
  void aCallIsCheckedAndItsSecretStaysOne() throws Exception {
    String call =
        "nodes: [{name: a, type: run-flow, config: {flow: load, param.dsn: '${secret.db}', param.day: %s}}]";
    String project =
        admin.newProject(
            ProjectFiles.flow("load", FLOW.formatted("delta"))
                .file("right.flow", call.formatted("2026-03-02"))
                .file("wrong.flow", call.formatted("today")));
    admin.put("/projects/" + project + "/secrets/db", "{'value': 'pa${ss}word'}");

    assertThat(
            admin
                .job(admin.ends(admin.submit(project, "wrong", "{}"), "FAILED"), "a")
                .text("reason"))
        .contains("'day' is 'today'");
    assertThat(admin.get("/runs?project=" + project + "&flow=load").each("id")).isEmpty();
    assertThat(
            admin.log(
                admin.awaitCalledRun(
                    admin.ends(admin.submit(project, "right", "{}"), "SUCCEEDED"), "a"),
                "a"))
        .contains("[********] 11");
  }

  @Test
  void aRetryDoesNotMoveToAVersionThatItsParametersDoNotFit() throws Exception {
    String nodes = "\nnodes: [{name: a, type: command, config: {command: 'false'}}]";
    String project = admin.newProject(ProjectFiles.flow("f", nodes));
    String run = admin.ends(admin.submit(project, "f", "{}"), "FAILED");
    admin.send(
        "POST",
        "/projects/" + project + "/versions",
        ProjectFiles.flow("f", "parameters: {day: {required: true}}" + nodes).zip());

    assertThat(cli().says(3, "retry", idOf(run), "--latest"))
        .contains("do not fit version 2", "'day'");
  }

  @Test
  void aFlowWithNoDeclarationsListsTheKeysThatAParameterCanSet() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.flow(
                "f",
                """
        config: {table: 'orders_${stage}', stage: dev, db.password: hunter2hunter2, unused: x}
        nodes:
          - {name: a, type: command, config: {own: 1, command: 'echo ${table} ${own} ${day} ${db.password} ${secret.x} ${azkaban.job.id}'}}
          - {name: b, type: shell, config: {script: 'echo ${HOME}'}}
        """));

    JsonObject list = admin.get("/projects/" + project + "/flows/f/parameters").json();

    assertThat(list.get("isDeclared").getAsBoolean()).isFalse();
    assertThat(
            list.getAsJsonArray("parameters").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .map(key -> key.get("name").getAsString() + "=" + key.get("defaultValue")))
        .containsExactly(
            "day=null", "db.password=\"********\"", "stage=\"dev\"", "table=\"orders_${stage}\"");
  }

  @Test
  void aBackfillsSecretsFileReplacesTheSchedulesSecret() throws Exception {
    String project = admin.newProject(LOAD);
    cli()
        .says(
            0,
            "schedule",
            "set",
            project,
            "load",
            "--cron",
            "0 0 * * *",
            "-p",
            EACH_DAY,
            "-p",
            "dsn=old-value");

    cli()
        .says(
            0,
            "backfill",
            project,
            "load",
            "--from",
            "2020-01-02",
            "--to",
            "2020-01-02",
            "--secrets-file",
            Files.writeString(folder.resolve("other"), "dsn=a-longer-value"));

    assertThat(admin.log(firstRunOf(project), "a")).contains("[********] 14");
  }

  @Test
  void neitherAnOverrideNorAnOlderScheduleShowsASecretParameter() throws Exception {
    String project =
        admin.newProject(
            ProjectFiles.flow(
                "load", FLOW.formatted("delta").replace("type: secret", "type: string")));
    String override = "/projects/" + project + "/flows/load/jobs/a/override";
    cli()
        .says(
            0,
            "schedule",
            "set",
            project,
            "load",
            "--cron",
            "0 0 1 1 *",
            "-p",
            EACH_DAY,
            "-p",
            "dsn=late-value");

    admin.send("POST", "/projects/" + project + "/versions", LOAD.zip());

    assertThat(admin.get("/schedules?project=" + project).body())
        .contains("\"dsn\":\"********\"")
        .doesNotContain("late-value");
    assertThat(
            admin
                .send("PUT", override, "{'properties': {'script': 'true', 'dsn': 'plain'}}")
                .text("error"))
        .contains("secret parameter");
    admin.put(override, "{'properties': {'script': 'true', 'dsn': '${secret.db}'}}");
  }

  private String firstRunOf(String project) throws Exception {
    return admin.ends(
        "/runs/"
            + Await.await()
                .until(
                    () -> admin.get("/runs?project=" + project).each("id"), ids -> !ids.isEmpty())
                .get(0),
        "SUCCEEDED");
  }
}
