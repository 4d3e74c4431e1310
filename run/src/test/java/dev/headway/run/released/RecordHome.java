package dev.headway.run.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.testing.Postgres;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes the fixture of a release, once: a home with something of every kind that users store. No
 * build runs this unless it is named. CONTRIBUTING.md has the command.
 */
class RecordHome {
  private static final String SALES = "/projects/sales";
  private static final String DAILY = SALES + "/flows/daily";

  private static final String FLOW =
      """
      config: {day: today}
      nodes:
        - name: extract
          type: shell
          config:
            env.WORD: ${secret.word}
            script: |
              echo "größe ${#WORD}"
              echo '{"tables": ["orders", "users"]}' > "$JOB_OUTPUT_PROP_FILE"
        - name: load
          type: flow
          dependsOn: [extract]
          nodes:
            - name: each
              type: shell
              config: {headway.foreach: "${tables}", script: 'echo "loaded $HEADWAY_ITEM"'}
        - name: report
          type: command
          dependsOn: [load]
          config: {command: 'test ${day} != never', retries: 1}
      """;

  /**
   * Its first job goes on until the server has stopped, so the worker's files alone know how it
   * ended.
   */
  private static final String INTERRUPTED =
      """
      nodes:
        - name: first
          type: shell
          config: {script: 'echo before; until [ -e go ]; do sleep 0.1; done; echo after'}
        - name: second
          type: command
          dependsOn: [first]
          config: {command: echo second}
      """;

  private static final List<String> QUESTIONS =
      List.of(
          "/projects",
          SALES,
          SALES + "/versions",
          SALES + "/versions/1/files",
          SALES + "/versions/1/file?path=daily.flow",
          SALES + "/secrets",
          SALES + "/flows",
          DAILY,
          DAILY + "/jobs/report",
          SALES + "/audit",
          "/projects/old/flows/job",
          "/deleted-projects",
          "/runs/1",
          "/runs/1/log",
          "/runs/1/jobs/extract/log",
          "/runs/1/jobs/load:each/tasks",
          "/runs/1/jobs/load:each/tasks/2/log",
          "/runs/2",
          "/runs/2/jobs/report/log?attempt=0",
          "/runs/3",
          "/runs/4",
          "/runs?status=FAILED",
          "/schedules",
          "/backfills",
          "/users",
          "/users/ann/tokens",
          "/queues",
          "/pools",
          "/bundles");

  @TempDir Path folder;

  @Test
  void record() throws Exception {
    String version = Headway.version(folder);
    Fixture fixture = new Fixture(Files.createDirectory(Fixture.ALL.resolve(version)));
    JsonObject replies = new JsonObject();
    try (Server server = new Server(folder)) {
      server.withSettings("headway.keep.history=36500d", "headway.keep.logs=36500d").start();
      Rest admin = server.rest();
      addProjects(admin);
      addSite(admin);
      Files.writeString(fixture.token(), admin.newToken("ann"));
      addRuns(admin);
      for (String question : QUESTIONS) {
        replies.add(question, admin.get(question).json());
      }
      Files.writeString(
          fixture.replies(),
          new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(replies)
              + "\n");
      assertThat(
              Headway.run(folder, "backup", fixture.backup(), "--home", server.home()).exitCode())
          .isZero();
      interruptARun(server, admin);
      pack(server.home(), fixture.home());
    }
    try (Postgres postgres = new Postgres()) {
      assertThat(
              Headway.run(folder, "restore", fixture.backup(), "--db", postgres.newDatabase())
                  .exitCode())
          .isZero();
      Files.writeString(fixture.database(), postgres.dump());
    }
  }

  private static void addProjects(Rest admin) throws Exception {
    for (String name : List.of("sales", "old", "gone")) {
      admin.post("/projects", "{'name': '" + name + "', 'description': 'Verkäufe'}");
    }
    ProjectFiles sales = ProjectFiles.flow("daily", FLOW).file("interrupted.flow", INTERRUPTED);
    admin.send("POST", SALES + "/versions", sales.zip());
    admin.send("POST", SALES + "/versions", sales.file("notes.txt", "The second version.").zip());
    admin.send(
        "POST",
        "/projects/old/versions",
        ProjectFiles.of("job.job", "type=hello").file("all.properties", "name=Ada").zip());
    admin.delete("/projects/gone");
    admin.put(SALES + "/secrets/word", "{'value': 'twelve bytes'}");
    admin.put(
        DAILY + "/jobs/report/override",
        "{'properties': {'type': 'command', 'command': 'test ${day} != never', 'retries': '2'}}");
    admin.put(
        DAILY + "/schedules/default",
        "{'cron': '0 0 4 2 1 ? 2099', 'zone': 'Europe/Berlin', 'deadline': '07:00', 'options': {'parameters': {'day': 'later'}}}");
    admin.put(
        DAILY + "/schedules/paused", "{'cron': '0 4 * * *', 'zone': 'UTC', 'isPaused': true}");
  }

  private static void addSite(Rest admin) throws Exception {
    admin.put(
        "/users/ann",
        "{'password': 'long enough', 'groups': ['analysts'], 'email': 'ann@example.org'}");
    admin.put(SALES + "/groups/analysts", "{'rights': ['READ', 'EXECUTE']}");
    admin.put(SALES + "/proxy-users/etl", "");
    admin.put("/queues/reports", "{'weight': 3, 'cap': 5, 'users': ['ann']}");
    admin.put("/pools/warehouse", "{'size': 2}");
    admin.send("POST", "/bundles", Files.readAllBytes(Installed.module("examples/jobtype-hello")));
  }

  private static void addRuns(Rest admin) throws Exception {
    admin.awaitStatus(admin.submit("sales", "daily", "{}"), "SUCCEEDED");
    admin.awaitStatus(admin.submit("sales", "daily", "{'parameters': {'day': 'never'}}"), "FAILED");
    admin.awaitStatus(admin.submit("old", "job", "{}"), "SUCCEEDED");
    admin.post(
        DAILY + "/backfills", "{'from': '2026-03-01', 'to': '2026-03-01', 'schedule': 'paused'}");
    Await.await().until(() -> !admin.get("/backfills/1").text("state").equals("RUNNING"));
  }

  private static void interruptARun(Server server, Rest admin) throws Exception {
    String run = admin.submit("sales", "interrupted", "{}");
    Await.await()
        .until(
            () -> admin.send("GET", run + "/jobs/first/log", "").body().contains("INFO - before"));
    server.crash();
    for (File directory :
        server.home().resolve("worker/runs").toFile().listFiles(File::isDirectory)) {
      Files.createFile(directory.toPath().resolve("go"));
    }
    Await.await()
        .until(() -> server.home().resolve("worker/supervisors").toFile().list().length == 0);
  }

  private static void pack(Path home, Path zip) throws IOException {
    // A native library, which each start unpacks anew.
    PathUtils.deleteDirectory(home.resolve("store/driver"));
    assertThat(
            java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "--create",
                    "--no-manifest",
                    "--file",
                    zip.toString(),
                    "-C",
                    home.toString(),
                    "."))
        .isZero();
  }
}
