package dev.headway.run.warm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.DuckDbJobs;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life of a warm JVM: who shares it, and what ends it. */
class WarmJvmIT {
  private static final String ENDLESS =
      "SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 9;";

  @TempDir static Path shared;
  private static Server server;
  private static Client client;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    Installed.engine(shared, "duckdb");
    server = new Server(shared).withSettings("headway.worker.memory=16g").start();
    client = server.client();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static String awaitPid(Run run) {
    return DuckDbJobs.pidIn(
        Await.await().until(() -> run.log("job"), log -> log.contains("(1 row)")));
  }

  @Test
  void theNextRunGetsTheSameJvmWithItsOwnFilesAndOutputsAndANewSession() throws Exception {
    String project =
        client.project(
            DuckDbJobs.job(
                    """
                    SELECT 'found ' || count(*) FROM (
                      SELECT name FROM duckdb_secrets() UNION ALL SELECT name FROM duckdb_variables()
                      UNION ALL SELECT view_name FROM duckdb_views() WHERE view_name = 'kept'
                      UNION ALL SELECT function_name FROM duckdb_functions() WHERE function_name = 'twice'
                      UNION ALL SELECT 'setting' WHERE current_setting('default_null_order') ILIKE '%first');
                    CREATE SECRET login (TYPE http, BEARER_TOKEN 'of the first job');
                    SET VARIABLE day = 1;
                    CREATE TEMP VIEW kept AS SELECT 1;
                    CREATE TEMP MACRO twice(n) AS 2 * n;
                    SET GLOBAL default_null_order = 'nulls_first';
                    SELECT word FROM 'word.csv';
                    """,
                    "dependencies=write")
                .job("write", "printf 'word\\n%s\\n' \"$WORD\" > word.csv", "env.WORD=${given}")
                .job("last", "echo \"$GOT\"", "dependencies=job", "env.GOT=${word}"));
    Set<String> pids = new HashSet<>();
    for (String word : List.of("first", "second")) {
      Run run = client.start(project, "last", "flowOverride[given]", word).ends("SUCCEEDED");
      assertThat(run.output("job")).contains("found 0", word);
      assertThat(run.output("last")).containsExactly(word);
      pids.add(DuckDbJobs.pidIn(run.log("job")));
    }
    assertThat(pids).hasSize(1);
  }

  @Test
  void anotherProjectUserOrEnvironmentGetsAnotherJvm() throws Exception {
    String project = client.project(DuckDbJobs.job(""));
    String first = DuckDbJobs.run(client, project);
    Rest ann = server.rest().newUser("ann");
    server.rest().put("/projects/" + project + "/users/ann", "{'rights': ['READ', 'EXECUTE']}");
    String cold = DuckDbJobs.run(client, project, "flowOverride[headway.warm]", "false");

    assertThat(Processes.isAlive(cold)).isFalse();
    assertThat(
            List.of(
                first,
                cold,
                DuckDbJobs.run(client, client.project(DuckDbJobs.job(""))),
                DuckDbJobs.pidIn(
                    ann.log(ann.ends(ann.submit(project, "job", ""), "SUCCEEDED"), "job")),
                DuckDbJobs.run(client, project, "flowOverride[env.TOKEN]", "a secret")))
        .doesNotHaveDuplicates();
    assertThat(DuckDbJobs.run(client, project)).isEqualTo(first);
  }

  @Test
  void aFailureAKillATimeoutAndACrashEachEndTheJvm() throws Exception {
    String project =
        client.project(
            DuckDbJobs.job("")
                .file("fails.job", "type=sql\nsql=SELECT error('No orders')")
                .file("endless.job", "type=sql\nsql=" + ENDLESS));
    String jvm = DuckDbJobs.run(client, project);
    assertThat(client.start(project, "fails").ends("FAILED").reason("fails"))
        .contains("line 1", "No orders");
    assertThat(Processes.isAlive(jvm)).isFalse();

    jvm = DuckDbJobs.run(client, project);
    Run killed = startEndless(project).cancel().ends("KILLED");
    assertThat(Processes.isAlive(jvm)).isFalse();
    assertThat(killed.output("endless"))
        .contains("Cancelling the statement.", "The statement has stopped.");

    jvm = DuckDbJobs.run(client, project);
    assertThat(
            client
                .start(project, "endless", "flowOverride[timeout]", "2s")
                .ends("FAILED")
                .reason("endless"))
        .contains("timeout");
    assertThat(Processes.isAlive(jvm)).isFalse();

    jvm = DuckDbJobs.run(client, project);
    Run crashed = startEndless(project);
    Processes.kill(jvm);
    assertThat(crashed.ends("FAILED").reason("endless")).contains("137");

    jvm = DuckDbJobs.run(client, project);
    Processes.kill(jvm);
    assertThat(DuckDbJobs.run(client, project)).isNotEqualTo(jvm);
  }

  private static Run startEndless(String project) throws Exception {
    Run run = client.start(project, "endless");
    Await.await().until(() -> run.log("endless").contains("line 1"));
    return run;
  }

  @Test
  void aKilledRunLeavesAnIdleJvmForOtherRuns() throws Exception {
    String project =
        client.project(
            DuckDbJobs.job("")
                .job("slow", "echo begun; sleep 600", "dependencies=job")
                .file("other.job", "type=sql\nsql.file=job.sql"));
    Run run = client.start(project, "slow");
    Await.await().until(() -> run.status("slow").equals("RUNNING"));
    run.cancel().ends("KILLED");
    assertThat(DuckDbJobs.pidIn(client.start(project, "other").ends("SUCCEEDED").log("other")))
        .isEqualTo(DuckDbJobs.pidIn(run.log("job")));
  }

  @Test
  void anIdleJvmEndsBeforeAJobThatReservesItsMemoryStarts() throws Exception {
    String jvm = DuckDbJobs.run(client, client.project(DuckDbJobs.job("")));
    client.start(ProjectFiles.script("true", "headway.memory=1g"), "job").ends("SUCCEEDED");
    assertThat(Processes.isAlive(jvm)).isTrue();
    client.start(ProjectFiles.script("true", "headway.memory=16g"), "job").ends("SUCCEEDED");
    assertThat(Processes.isAlive(jvm)).isFalse();
  }

  @Thorough
  @Test
  void idleJvmsOverTheLimitEnd() throws Exception {
    try (Server small = new Server(folder).withSettings("headway.worker.warm.memory=1m").start()) {
      String jvm = DuckDbJobs.run(small.client(), small.client().project(DuckDbJobs.job("")));
      Await.await().until(() -> !Processes.isAlive(jvm));
    }
  }

  @Thorough
  @Test
  void aJobGoesOnThroughACrashOfTheServerWhoseOrderlyStopEndsTheJvm() throws Exception {
    Path gate = folder.resolve("gate");
    assertThat(new ProcessBuilder("mkfifo", gate.toString()).start().waitFor()).isZero();
    try (Server own = new Server(folder).start()) {
      String project =
          own.client()
              .project(
                  DuckDbJobs.job(
                          "SELECT * FROM read_csv('"
                              + gate
                              + "', columns = {word: 'TEXT'}, auto_detect = false);")
                      .file("quick.job", "type=sql\nsql=SELECT 1"));
      own.client().start(project, "quick").ends("SUCCEEDED");
      Run run = own.client().start(project, "job");
      String jvm = awaitPid(run);
      own.crash();
      own.start();
      Files.writeString(gate, "released\n");
      assertThat(run.on(own.client()).ends("SUCCEEDED").output("job"))
          .containsOnlyOnce("pid " + jvm, "released");

      own.client().start(project, "quick").ends("SUCCEEDED");
      assertThat(Processes.isAlive(jvm)).isTrue();
      own.stop();
      assertThat(Processes.isAlive(jvm)).isFalse();
    }
  }

  @Test
  void aLocalRunSharesAJvmBetweenFoldersAndLeavesNoneBehind() throws Exception {
    Path project =
        DuckDbJobs.job("COPY (FROM 'word.csv') TO 'out.csv'; FROM 'out.csv';")
            .file("word.csv", "word\nabove\n")
            .file("é b/word.csv", "word\nbelow\n")
            .file("é b/next.job", "type=sql\ndependencies=job\nsql.file=../job.sql")
            .file("é b/show.job", "type=command\ndependencies=next\ncommand=cat out.csv")
            .writeTo(folder.resolve("project"));
    Headway.Result result =
        Headway.runEngine(folder, Map.of(), "run", project, "--home", folder.resolve("home"));
    String jvm = DuckDbJobs.pidIn(result.out());
    assertThat(result.out().lines().map(line -> line.replaceFirst(" +\\| ", " ")))
        .as(result.out())
        .contains("job above", "next pid " + jvm, "show below");
    assertThat(Processes.isAlive(jvm)).isFalse();
  }
}
