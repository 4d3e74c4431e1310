package dev.headway.run.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SlowClients;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers on a real PostgreSQL. */
@Thorough
class FailoverIT {
  private static Postgres postgres;

  @TempDir Path folder;
  private final List<Server> all = new ArrayList<>();
  private String database;

  @BeforeAll
  static void start() throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    postgres = new Postgres();
  }

  @AfterAll
  static void stopDatabase() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @BeforeEach
  void create() throws Exception {
    database = postgres.newDatabase();
  }

  @AfterEach
  void stop() {
    all.forEach(Server::close);
  }

  /** A lease that a busy machine cannot miss by accident. */
  private Server server(String name) throws IOException {
    all.add(new Server(folder.resolve(name)).withSettings("headway.lease=10s"));
    return all.get(all.size() - 1);
  }

  private static String status(Server server, String member) throws Exception {
    return Http.json(server.http().get("/status")).get(member).getAsString();
  }

  private ProjectFiles held() {
    return ProjectFiles.script(
        "echo x >> %s; echo before; while [ ! -e %s ]; do sleep 0.1; done; echo after"
            .formatted(folder.resolve("starts"), folder.resolve("go")));
  }

  @Test
  void aStandbyServesClientsAndTakesOverFromAFrozenLeaderWhichThenStandsBy() throws Exception {
    Server first = server("first").start("--db", database);
    Server second = server("second").start("--db", database, "--slots", "0");
    assertThat(List.of(status(first, "role"), status(second, "role"), status(second, "leader")))
        .containsExactly("leader", "standby", first.http().url());
    Rest admin = second.rest();
    Run run = second.client().start(held(), "job");
    try (Stream<String> log = admin.stream("/runs/" + run.id() + "/jobs/job/log/stream")) {
      assertThat(log.anyMatch(line -> line.contains("INFO - before"))).isTrue();
    }
    assertThat(second.client().get("/executor?ajax=reloadExecutors").body()).contains("success");
    String schedule =
        "/projects/"
            + admin.newProject(ProjectFiles.of("job.job", "type=noop"))
            + "/flows/job/schedules/default";
    admin.put(
        schedule, "{'cron': '* * * ? * *', 'missed': 'ALL', 'options': {'concurrency': 'IGNORE'}}");

    first.process().signal("STOP");
    Files.createFile(folder.resolve("go"));
    Await.await().until(() -> status(second, "role").equals("leader"));
    first.process().signal("CONT");

    assertThat(run.ends("SUCCEEDED").output("job")).containsExactly("before", "after");
    assertThat(folder.resolve("starts")).hasContent("x");
    Await.await().until(() -> status(first, "role").equals("standby"));
    admin.post(schedule + "/pause", "");
    Rest.Reply ticks = first.rest().get(schedule + "/ticks?limit=1000");
    List<Instant> times = ticks.each("time").stream().map(Instant::parse).toList();
    assertThat(ticks.each("run"))
        .doesNotHaveDuplicates()
        .hasSize(1 + (int) Duration.between(times.get(times.size() - 1), times.get(0)).toSeconds());
  }

  @Test
  void aStandbyHoldsNoThreadForASlowClientOrForOneThatAwaitsTheFailover() throws Exception {
    Server first = server("first").start("--db", database, "--slots", "0");
    Server second = server("second").start("--db", database, "--slots", "0");
    Rest admin = second.rest();
    String token = "Authorization: Bearer " + admin.newToken("admin");
    byte[] ballast = new byte[6 << 20];
    new Random(1).nextBytes(ballast);
    ProjectFiles files = ProjectFiles.of("job.job", "type=noop").file("ballast", ballast);
    String project = admin.newProject(files);
    try (SlowClients slow = new SlowClients(second.http())) {
      Socket form = slow.open(250, "POST /", "action=", SlowClients.FORM, "Content-Length: 12");
      Socket download = slow.open(70, "GET /manager?download=true&project=" + project, "", token);
      Await.await().until(() -> slow.answered() == 70);
      assertThat(admin.get("/me").text("name")).isEqualTo("admin");
      assertThat(SlowClients.finish(form, "login")).contains("Incorrect Login");
      assertThat(download.getInputStream().readAllBytes())
          .hasSizeGreaterThan(ballast.length)
          .endsWith(Arrays.copyOfRange(files.zip(), files.zip().length - 22, files.zip().length));
    }

    first.crash();
    try (SlowClients waiting = new SlowClients(second.http())) {
      Socket post =
          waiting.open(1, "POST /", "action=login", SlowClients.FORM, "Content-Length: 12");
      waiting.open(250, "GET /api/v1/me", "", token);
      assertThat(status(second, "role")).isEqualTo("standby");
      assertThat(SlowClients.finish(post, "")).containsAnyOf("Incorrect Login", "may or may not");
      Await.await().until(() -> waiting.answered() == 250);
    }
    assertThat(second.process().errors()).doesNotContain("\tat ");
  }

  @Test
  void whileTheDatabaseIsAwayJobsGoOnAndNothingIsAcknowledged() throws Exception {
    Server server = server("server").start("--db", database);
    Rest admin = server.rest();
    String project = admin.newProject(held());
    String run = admin.submit(project, "job", "");
    Await.awaitLines(folder.resolve("starts"), 1);

    postgres.crash();
    try {
      Files.createFile(folder.resolve("go"));
      Await.await().until(() -> status(server, "isDatabaseUp").equals("false"));
      assertThat(
              admin
                  .send(
                      "POST",
                      "/projects/" + project + "/flows/job/runs",
                      "{'concurrency': 'IGNORE'}")
                  .status())
          .isEqualTo(503);
      assertThat(
              List.of(
                  server.http().get("/health/live").statusCode(),
                  server.http().get("/health/ready").statusCode()))
          .containsExactly(200, 503);
    } finally {
      postgres.start();
    }

    Await.await()
        .until(
            () ->
                server.http().get("/health/ready").statusCode() == 200
                    && admin.send("GET", run, "").body().contains("SUCCEEDED"));
    assertThat(new Run(server.client(), 1).ends("SUCCEEDED").output("job"))
        .containsExactly("before", "after");
    assertThat(admin.get("/runs").each("id")).hasSize(1);
  }

  @Test
  void aServerWaitsForADatabaseThatIsAwayOrReadOnlyButNotForOneThatDoesNotExist() throws Exception {
    Path home = folder.resolve("home");
    Headway.Result mistyped =
        Headway.run(
            folder,
            "server",
            "--home",
            folder.resolve("other"),
            "--port",
            0,
            "--db",
            database.replace("/d", "/x"));
    assertThat(mistyped.errors()).contains("does not exist").doesNotContain("waits");

    postgres.setReadOnly(true);
    postgres.crash();
    try (Headway server =
        Headway.start(folder, Map.of(), "server", "--home", home, "--port", 0, "--db", database)) {
      try {
        Await.await().until(() -> server.errors().contains("waits for its database"));
      } finally {
        postgres.start();
      }
      Await.await().until(() -> server.errors().contains("primary"));
      postgres.setReadOnly(false);
      Http http = Server.awaitReady(server);
      Await.await().until(() -> http.get("/health/ready").statusCode() == 200);

      postgres.setReadOnly(true);
      Await.await().until(() -> http.get("/health/ready").statusCode() == 503);
      postgres.setReadOnly(false);
      Await.await().until(() -> http.get("/health/ready").statusCode() == 200);
      assertThat(server.errors()).doesNotContain("\tat ");
    } finally {
      postgres.setReadOnly(false);
    }
  }

  @Test
  void aLiveHomeMovesToPostgresqlWithItsSecretsAndAServerWithAnotherKeyIsRefused()
      throws Exception {
    Server server = server("server").start();
    Rest admin = server.rest();
    String project =
        admin.newProject(ProjectFiles.script("echo ${#WORD}", "env.WORD=${secret.word}"));
    admin.put("/projects/" + project + "/secrets/word", "{'value': 'hunter2'}");
    admin.awaitStatus(admin.submit(project, "job", ""), "SUCCEEDED");
    Path backup = folder.resolve("backup.zip");

    assertThat(Headway.run(folder, "backup", backup, "--home", server.home()).out())
        .startsWith("Backed up 1 project and 1 run");
    assertThat(
            Headway.run(folder, "restore", backup, "--home", server.home(), "--db", database).out())
        .startsWith("Restored 1 project and 1 run");
    server.stop();
    server.start("--db", database);

    server.rest().post("/restore/rerun", "{'all': true}");
    assertThat(new Run(server.client(), 1).output("job")).containsExactly("7");
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job"))
        .containsExactly("7");
    assertThat(
            Headway.run(folder, "backup", backup, "--home", server.home(), "--db", database).out())
        .contains("2 runs");
    assertThat(Headway.run(folder, "backup", backup, "--home", server.home()).errors())
        .contains("Give the same --db.");
    assertThat(
            Headway.run(
                    folder,
                    "backup",
                    backup,
                    "--home",
                    server.home(),
                    "--db",
                    postgres.newDatabase())
                .errors())
        .contains("No server has used jdbc:");
    assertThat(
            Headway.run(
                    folder,
                    "backup",
                    Files.writeString(folder.resolve("notes"), "mine"),
                    "--home",
                    server.home(),
                    "--db",
                    database)
                .errors())
        .contains("is not a backup");
    assertThat(
            Headway.run(
                    folder, "restore", backup, "--home", folder.resolve("other"), "--db", database)
                .exitCode())
        .isNotZero();
    Headway.Result stranger =
        Headway.run(
            folder, "server", "--home", folder.resolve("stranger"), "--port", 0, "--db", database);
    assertThat(stranger.errors()).contains("the same HEADWAY_SECRET_KEY");
    assertThat(stranger.exitCode()).isEqualTo(2);
  }
}
