package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Client;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports from a second Headway, which speaks Azkaban's API. */
class ImportAzkabanIT {
  @TempDir Path folder;

  @Test
  void everythingArrivesPausedAndARepeatLeavesWhatWasResumed() throws Exception {
    try (InProcessServer source =
            new InProcessServer(
                Files.createDirectory(folder.resolve("source")), "default.timezone.id=Asia/Tokyo");
        InProcessServer target =
            new InProcessServer(Files.createDirectory(folder.resolve("target")))) {
      Client azkaban = source.client();
      String name =
          azkaban.project(
              ProjectFiles.flow(
                      "f",
                      "nodes: [{name: a, type: noop}, {name: inner, type: flow, nodes: [{name: b, type: custom}]}]")
                  .file(
                      "g.flow",
                      "trigger: {schedule: {type: cron, value: '0 * * ? * *'}}\nnodes: [{name: a, type: noop}]"));
      String project = "/projects/" + name;
      Rest before = source.rest();
      before.newUser("ann");
      before.put(project + "/users/ann", "{'rights': ['READ']}");
      before.put(project + "/groups/etl", "{'rights': ['EXECUTE']}");
      before.put(project + "/flows/f:inner/jobs/b/override", "{'properties': {'day': '1'}}");
      String id =
          azkaban
              .post(
                  "/schedule",
                  "ajax",
                  "scheduleFlow",
                  "projectName",
                  name,
                  "flow",
                  "f",
                  "scheduleDate",
                  "07/22/2040",
                  "scheduleTime",
                  "4,30,pm,JST",
                  "is_recurring",
                  "on",
                  "period",
                  "2M",
                  "disabled",
                  "[{\"id\": \"inner\", \"children\": [\"b\"]}]",
                  "flowOverride[k]",
                  "v",
                  "concurrentOption",
                  "queue")
              .get("scheduleId")
              .getAsString();
      azkaban.post(
          "/schedule",
          "ajax",
          "setSla",
          "scheduleId",
          id,
          "slaEmails",
          "ann@example.org",
          "settings[0]",
          "a,SUCCESS,1:30,true,false");
      before.put(project + "/flows/f/lock", "");
      Rest after = target.rest();

      assertThat(run(source, target, "--dry-run"))
          .contains(
              "Would copy the schedule of f",
              "There is no user named 'ann'",
              "PROBLEM: f.flow:1: warning: 'type' is 'custom'");
      assertThat(after.get("/projects").each("name")).isEmpty();
      assertThat(run(source, target))
          .contains("PROBLEM: Could not copy the grant of user ann. There is no user named 'ann'.");
      assertThat(after.get("/schedules").each("pause")).hasSize(2);
      assertThat(after.get(project + "/flows/g/schedules/trigger").body()).contains("Asia/Tokyo");
      String schedule = project + "/flows/f/schedules/default";
      assertThat(after.get(schedule).json().get("setting").toString())
          .isEqualTo(before.post(schedule + "/pause", "").json().get("setting").toString());
      assertThat(
              after.get(project).body()
                  + after.get(project + "/flows/f").body()
                  + after.get(project + "/flows/f:inner/jobs/b").body())
          .contains("\"etl\":[\"EXECUTE\"]", "\"lock\"", "\"override\":{\"day\":\"1\"}");

      after.post(schedule + "/resume", "");
      assertThat(run(source, target)).doesNotContain("the zip", "the schedule");
      assertThat(after.get(schedule).json().keySet()).doesNotContain("pause");
      azkaban.upload(name, ProjectFiles.flow("f", "nodes: [{name: a, type: noop}]").zip());
      assertThat(run(source, target)).contains("PROBLEM: Azkaban has a zip that is not here");
      after.delete(project + "/flows/f/lock");
      assertThat(
              after
                  .put(schedule, "{'cron': '0 5 * * *', 'options': {'concurrency': 'IGNORE'}}")
                  .body())
          .contains("\"within\":\"1h30m\"");
    }
  }

  private String run(InProcessServer source, InProcessServer target, String... options)
      throws Exception {
    InProcessCli.Result result =
        new InProcessCli(folder, target.clientVariables())
            .typing(
                InProcessServer.PASSWORD,
                Stream.concat(
                        Stream.of(
                            "import-azkaban",
                            source.http().url(),
                            "--zone",
                            "Asia/Tokyo",
                            "-u",
                            "admin"),
                        Stream.of(options))
                    .toArray());
    assertThat(result.exitCode()).as("%s", result).isEqualTo(1);
    return result.out();
  }
}
