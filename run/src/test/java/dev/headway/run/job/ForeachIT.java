package dev.headway.run.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that fan out. */
@ExtendWith(SharedServer.class)
class ForeachIT {
  @TempDir Path folder;

  @Test
  void itemsComeFromAGlobAndFromOutputsAndStayText() throws Exception {
    Path project =
        new ProjectFiles()
            .job(
                "sizes",
                "mkfifo pipe$$; echo \"{\\\"size\\\": $(wc -c < \"$HEADWAY_ITEM\")}\" > $JOB_OUTPUT_PROP_FILE",
                "headway.foreach.glob=d*/*.{csv,txt}")
            .file(
                "show.job",
                "type=command\ndependencies=sizes\nheadway.foreach=${size}\nheadway.foreach.parallelism=1\ncommand=echo ${headway.item.index}:${headway.item}")
            .job("none", "false", "dependencies=show", "headway.foreach.glob=absent/*")
            .file("data/b $(x) ${y}.csv", "22")
            .file("data/a.txt", "1")
            .file("data/.hidden.csv", "")
            .file("data/c.json", "")
            .writeTo(folder.resolve("p"));

    Headway.Result result = Headway.run(folder, "run", project, "--slots", 1);

    assertThat(result.exitCode()).as("%s", result).isZero();
    assertThat(result.out())
        .containsSubsequence(
            "Task item 1 (data/b $(x) ${y}.csv): SUCCEEDED", "| 0:1", "| 1:2", "0 of 0 item tasks");
  }

  @Test
  void aRetryRunsOnlyWhatFailedAndARestartRepeatsNothing() throws Exception {
    Path trace = folder.resolve("trace");
    try (Server server = new Server(folder).start()) {
      Rest admin = server.rest();
      String project =
          admin.newProject(
              ProjectFiles.script(
                  "cd %s; mkdir lock || exit 9; echo $HEADWAY_ITEM | tee -a trace; until [ -e go ]; do sleep 0.1; done; rmdir lock; [ $HEADWAY_ITEM != b -o -e mended ] && echo '{\"n\": \"'$HEADWAY_ITEM'\"}' > $JOB_OUTPUT_PROP_FILE"
                      .formatted(folder),
                  "headway.foreach=a, b, c",
                  "headway.foreach.parallelism=1",
                  "retries=1"));
      String run = admin.submit(project, "job", "");
      Await.awaitLines(trace, 1);
      server.crash();
      admin = server.start().rest();
      Files.createFile(folder.resolve("go"));
      admin.awaitStatus(run, "FAILED");
      assertThat(admin.get(run).body()).contains("Task item 1 (b) failed: Exit code 1.");

      Files.createFile(folder.resolve("mended"));
      admin.post(run + "/retry", "");
      admin.awaitStatus(run, "SUCCEEDED");

      assertThat(Files.readAllLines(trace)).containsExactly("a", "b", "c", "b", "b");
      assertThat(
              admin
                  .get(run)
                  .json()
                  .getAsJsonArray("nodes")
                  .get(0)
                  .getAsJsonObject()
                  .getAsJsonObject("outputs")
                  .get("n")
                  .getAsString())
          .isEqualTo("[\"a\",\"b\",\"c\"]");
      Map<String, String> login =
          Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", admin.newToken("admin"));
      assertThat(Headway.runEngine(folder, login, "tasks", 1, "job").out())
          .containsPattern("2 +item +1 +FAILED +1 +b");
      assertThat(Headway.runEngine(folder, login, "tasks", 1, "job", 2).out())
          .contains("Exit code 1.");
      assertThat(Headway.runEngine(folder, login, "logs", 1, "job", "--task", 3).out())
          .contains("INFO - c");
    }
  }

  @Test
  void aKillEndsTheItemsThatRunAndStartsNoOthers(Client client) throws Exception {
    Path pids = folder.resolve("pids");
    Run run =
        client.start(
            ProjectFiles.script(
                "echo $$ >> " + pids + "; exec sleep 900",
                "headway.foreach=1,2,3",
                "headway.foreach.parallelism=2"),
            "job");
    Await.awaitLines(pids, 2);

    run.cancel();
    run.ends("KILLED");

    assertThat(Files.readAllLines(pids)).hasSize(2).noneMatch(Processes::isAlive);
  }

  @Test
  void aDroppedInTypePlansStagesWhoseLastGivesTheOutputs() throws Exception {
    byte[] jar =
        Bundles.sources(
                "staged",
                "1.0.0",
                "",
                """
   if (task.place().isEmpty()) {
     var one = new dev.headway.core.task.Task("", Map.of(), List.of());
     task.plan(new dev.headway.core.task.Plan("p", List.of(dev.headway.core.task.Stage.of("first", List.of(one, one)), dev.headway.core.task.Stage.of("last", List.of(one))),
         null, dev.headway.core.task.Plan.Reach.RUN, null, 0, false, false, null));
     return List.of();
   }
   String script = task.place().get().stage().equals("first") ? "echo x >> marks" : "echo '{\\"marks\\": '$(wc -l < marks)'}' > $JOB_OUTPUT_PROP_FILE";
   return List.of(Command.of(List.of("sh", "-c", script), Map.of()));""")
            .header("Import-Package", "dev.headway.core.jobtype, dev.headway.core.task")
            .jar();
    Bundles.drop(folder.resolve("home"), "staged.jar", jar);
    Path project =
        ProjectFiles.of("a.job", "type=staged")
            .file("b.job", "type=command\ndependencies=a\ncommand=echo got ${marks}")
            .writeTo(folder.resolve("p"));

    assertThat(Headway.run(folder, "run", project, "--home", folder.resolve("home")).out())
        .containsPattern("got \\[\"?2\"?]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "headway.foreach=[1, 2|not a whole JSON array",
        "headway.foreach=a;headway.foreach.glob=${azkaban.job.id}*|but not both",
        "headway.foreach=a;headway.foreach.parallelism=${azkaban.job.id}|must be a whole number",
        "headway.foreach.glob=[a|not a pattern",
        "headway.foreach=${db.password};db.password=long-enough|holds a secret"
      })
  void badInputIsTheReason(String properties, String cause, Client client) throws Exception {
    assertThat(
            client
                .start(ProjectFiles.script("true", properties.split(";")), "job")
                .ends("FAILED")
                .reason("job"))
        .contains(cause);
  }
}
