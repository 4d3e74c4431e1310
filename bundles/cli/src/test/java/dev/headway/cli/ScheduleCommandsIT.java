package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.SharedInProcessServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Triggers, schedules and backfills through the command line and both APIs. */
@ExtendWith(SharedInProcessServer.class)
class ScheduleCommandsIT {
  private static final String JOBS =
      "nodes: [{name: extract, type: noop}, {name: publish, type: noop, dependsOn: [extract]}]\n";
  private static final ProjectFiles TWO_FLOWS = ProjectFiles.flow("f", JOBS).file("g.flow", JOBS);

  @TempDir Path folder;

  private InProcessCli.Result cli(InProcessServer server, Object... arguments) throws Exception {
    return new InProcessCli(folder, server.clientVariables()).run(arguments);
  }

  private static ProjectFiles triggered(String zone, String dependency) {
    return ProjectFiles.flow(
        "f",
        JOBS
            + """
        config: {headway.schedule.zone: %s}
        trigger:
          schedule: {type: cron, value: "0 0 4 ? * Monday 2090"}
          maxWaitMins: 5
          triggerDependencies: [%s]
        """
                .formatted(zone, dependency));
  }

  @Test
  void validateRunAndAnUploadRefuseTheSameTriggerAndTheScheduleStays(InProcessServer server)
      throws Exception {
    Rest admin = server.rest();
    String project = admin.newProject(triggered("Europe/Berlin", ""));
    ProjectFiles wrong = triggered("Europe/Berln", "{name: a, type: flows}");
    Path directory = wrong.writeTo(folder.resolve("p"));

    for (InProcessCli.Result result :
        List.of(cli(server, "validate", directory), cli(server, "run", directory))) {
      assertThat(result.exitCode()).as("%s", result).isEqualTo(2);
      assertThat(result.out() + result.errors())
          .contains(
              "f.flow:2: error: 'headway.schedule.zone'", "f.flow:6: error: There is no condition");
    }
    Rest.Reply upload = admin.send("POST", "/projects/" + project + "/versions", wrong.zip());
    assertThat(upload.status()).isEqualTo(422);
    assertThat(upload.body()).contains("Europe/Berln", "There is no condition");
    assertThat(admin.get("/projects/" + project + "/flows/f/schedules/trigger").body())
        .contains("Europe/Berlin");
  }

  @Test
  void aStrictUploadRefusesToPauseAScheduleAndBringingTheFlowBackResumesIt(InProcessServer server)
      throws Exception {
    Rest admin = server.rest();
    ProjectFiles files = triggered("UTC", "");
    String project = "/projects/" + admin.newProject(files);
    String schedule = project + "/flows/f/schedules/trigger";
    byte[] without = ProjectFiles.flow("g", JOBS).zip();

    assertThat(admin.send("POST", project + "/versions?strict=true", without).status())
        .isEqualTo(422);
    assertThat(admin.get(schedule).json().has("pause")).isFalse();
    assertThat(admin.send("POST", project + "/versions", without).body())
        .containsOnlyOnce("is paused");
    assertThat(admin.send("POST", project + "/versions?strict=true", files.zip()).body())
        .contains("is resumed");
    assertThat(admin.get(schedule).json().has("pause")).isFalse();

    assertThat(admin.send("DELETE", schedule, "").status()).isEqualTo(409);
    admin.send("POST", project + "/versions", without);
    admin.delete(schedule);
  }

  @Test
  void aBackfillSaysWhichDaysWouldWaitAndCanGoAheadWithout(InProcessServer server)
      throws Exception {
    Rest admin = server.rest();
    String project = admin.newProject(TWO_FLOWS);
    admin.put(
        "/projects/" + project + "/flows/f/schedules/default",
        "{'cron': '0 0 * * *', 'start': '2090-01-01', 'conditions': [{'type': 'flow', 'parameters': {'flow': 'g'}}]}");
    admin.awaitStatus(admin.submit(project, "g", "{'logicalTime': '2024-03-01'}"), "SUCCEEDED");
    admin.awaitStatus(
        admin.submit(project, "g", "{'logicalTime': '2024-03-02', 'disabled': ['publish']}"),
        "SUCCEEDED");

    assertThat(
            cli(
                    server,
                    "backfill",
                    project,
                    "f",
                    "--from",
                    "2024-03-01",
                    "--to",
                    "2024-03-02",
                    "--dry-run")
                .out()
                .lines())
        .satisfiesExactly(
            line -> assertThat(line).doesNotContain("Waiting"),
            line ->
                assertThat(line).startsWith("2024-03-02").endsWith("(publish has not succeeded)."));
    cli(
        server,
        "backfill",
        project,
        "f",
        "--from",
        "2024-03-01",
        "--to",
        "2024-03-02",
        "--ignore-conditions");
    Await.await()
        .until(
            () -> admin.get("/runs?flow=f&project=" + project).each("status"),
            List.of("SUCCEEDED", "SUCCEEDED")::equals);
  }

  @Test
  void settingAScheduleAgainDropsNothingUnasked(InProcessServer server) throws Exception {
    Rest admin = server.rest();
    String project = admin.newProject(TWO_FLOWS);
    String schedule = "/projects/" + project + "/flows/f/schedules/default";
    admin.put(
        schedule,
        "{'cron': '0 0 4 ? * * 2090', 'zone': 'Asia/Tokyo', 'deadline': '07:00', 'conditions': [{'type': 'flow', 'parameters': {'flow': 'g'}}], 'options': {'disabled': ['publish']}}");
    String later = "0 0 5 ? * * 2090";

    assertThat(cli(server, "schedule", "set", project, "f", "--cron", later, "-p", "k=v").errors())
        .contains(
            "would lose --deadline 07:00, the condition flow {flow=g}, the disabling of publish");
    assertThat(
            cli(
                    server,
                    "schedule",
                    "set",
                    project,
                    "f",
                    "--cron",
                    later,
                    "--deadline",
                    "08:00",
                    "--after-flow",
                    "g")
                .exitCode())
        .isZero();
    assertThat(admin.get(schedule).body()).contains(later, "Asia/Tokyo", "publish");
    assertThat(
            cli(server, "schedule", "set", project, "f", "--cron", later, "--replace").exitCode())
        .isZero();
    assertThat(admin.get(schedule).body()).doesNotContain("deadline");
  }

  @Test
  void optionsThatWouldHaveNoEffectAreRefused(InProcessServer server) throws Exception {
    Rest admin = server.rest();
    String project = "/projects/" + admin.newProject(TWO_FLOWS);
    String schedule = project + "/flows/f/schedules/default";
    Rest user = admin.newUser("scheduler");
    admin.put(project + "/users/scheduler", "{'rights': ['READ', 'EXECUTE', 'SCHEDULE']}");

    assertThat(
            user.send(
                    "PUT", schedule, "{'cron': '0 4 * * *', 'options': {'disabled': ['nothing']}}")
                .text("error"))
        .contains("no job named");
    assertThat(
            user.send(
                    "PUT",
                    schedule,
                    "{'cron': '0 4 * * *', 'options': {'logicalTime': '2024-03-01'}}")
                .status())
        .isEqualTo(400);
    assertThat(
            user.send(
                    "PUT",
                    schedule,
                    "{'cron': '0 4 * * *', 'options': {'parameters': {'flowPriority': '9'}}}")
                .status())
        .isEqualTo(403);
    assertThat(
            user.send(
                    "POST",
                    project + "/flows/f/backfills",
                    "{'from': '2024-03-01', 'to': '2024-03-01', 'parameters': {'flowPriority': '9'}}")
                .status())
        .isEqualTo(403);
    assertThat(admin.send("GET", schedule, "").status()).isEqualTo(404);
  }

  @Test
  void azkabansRoutesRefuseWhatTheyWouldMisread(InProcessServer server) throws Exception {
    Client client = server.client();
    String project = client.project(TWO_FLOWS);
    String schedule = "/projects/" + project + "/flows/f/schedules/default";

    assertThat(
            schedule(client, project, "scheduleCronFlow", "cronExpression", "0 0 3 ? * MON-FRI/2")
                .get("error")
                .getAsString())
        .contains("on MON-FRI,", "on MON,WED,FRI.");
    assertThat(
            schedule(client, project, "scheduleFlow", "scheduleTime", "16,30,am,UTC")
                .get("error")
                .getAsString())
        .contains("16 am");
    assertThat(server.rest().send("GET", schedule, "").status()).isEqualTo(404);

    server.rest().put(schedule, "{'cron': '0 0 3 ? * MON-FRI/2 2090', 'missed': 'ALL'}");
    String id =
        schedule(
                client,
                project,
                "scheduleFlow",
                "scheduleTime",
                "4,30,pm,utc",
                "scheduleDate",
                "07/22/2090",
                "is_recurring",
                "true",
                "period",
                "1d")
            .get("scheduleId")
            .getAsString();
    assertThat(server.rest().get(schedule).body())
        .contains("\"period\":\"1d\"", "\"missed\":\"ALL\"", "2090-07-22T16:30:00Z");

    Map<String, String> rules =
        Map.of(
            "nothing,SUCCESS,1:00,true,false",
            "no job named",
            ",SUCESS,1:00,true,false",
            "SUCCESS or FINISH");
    for (Map.Entry<String, String> rule : rules.entrySet()) {
      assertThat(
              client
                  .post(
                      "/schedule", "ajax", "setSla", "scheduleId", id, "settings[0]", rule.getKey())
                  .get("error")
                  .getAsString())
          .contains(rule.getValue());
    }
  }

  private static JsonObject schedule(Client client, String project, String route, String... more)
      throws Exception {
    return client.post(
        "/schedule",
        Stream.concat(
                Stream.of("ajax", route, "projectName", project, "flow", "f"), Stream.of(more))
            .toArray());
  }

  @Test
  void aFailureStaysOnTheOverviewUntilItsOwnDayIsDone(InProcessServer server) throws Exception {
    Rest admin = server.rest();
    String project = admin.newProject(ProjectFiles.script("test -e " + folder.resolve("mended")));
    Rest reader = admin.newUser("overseer");
    admin.put("/projects/" + project + "/users/overseer", "{'rights': ['READ']}");
    admin.awaitStatus(admin.submit(project, "job", "{'logicalTime': '2024-05-01'}"), "FAILED");
    Files.createFile(folder.resolve("mended"));

    admin.awaitStatus(admin.submit(project, "job", "{'logicalTime': '2024-03-01'}"), "SUCCEEDED");
    assertThat(reader.get("/overview").body()).contains("\"hasRecovered\":false");
    admin.awaitStatus(admin.submit(project, "job", "{'logicalTime': '2024-05-01'}"), "SUCCEEDED");
    assertThat(reader.get("/overview").body()).contains("\"hasRecovered\":true");
  }

  @Test
  void aTickThatGivesUpIsLateOnTheOverviewAndInItsList(InProcessServer server) throws Exception {
    Rest admin = server.rest();
    String project = admin.newProject(TWO_FLOWS);
    String schedule = "/projects/" + project + "/flows/f/schedules/default";
    admin.put(
        schedule,
        "{'cron': '* * * ? * *', 'maxWait': '1ms', 'conditions': [{'type': 'event', 'parameters': {'name': 'never'}}]}");
    Await.await().until(() -> admin.get(schedule + "/ticks").each("isOverdue").contains("true"));
    admin.post(schedule + "/pause", "");

    assertThat(admin.get("/overview").json().get("late").toString())
        .contains(project, "got no run", "the event never");
    assertThat(cli(server, "schedule", "ticks", project, "f").out()).contains("SKIPPED, LATE");
  }

  @Test
  void nowInAnExpressionIsInTheZoneOfTheFlowsSchedule(InProcessServer server) throws Exception {
    Rest admin = server.rest();
    String project =
        admin.newProject(
            ProjectFiles.script(
                "echo \"offset $OFFSET\"",
                "env.OFFSET=$(new('org.joda.time.DateTime').toString('ZZ'))"));
    admin.put(
        "/projects/" + project + "/flows/job/schedules/default",
        "{'cron': '0 4 1 1 *', 'zone': 'Asia/Kathmandu'}");

    String run = admin.submit(project, "job", "{}");

    admin.awaitStatus(run, "SUCCEEDED");
    assertThat(admin.get(run + "/jobs/job/log").text("text")).contains("offset +05:45");
  }
}
