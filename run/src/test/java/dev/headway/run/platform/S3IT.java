package dev.headway.run.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.io.Folders;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.S3Server;
import dev.headway.testing.TcpRelay;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server whose archives and logs are in S3, and flows that wait for objects. */
@Thorough
class S3IT {
  private static S3Server s3;

  @TempDir Path folder;

  @BeforeAll
  static void startS3() throws Exception {
    s3 = S3Server.start();
    s3.put("headway", "created", "");
    s3.put("lake", "created", "");
  }

  @AfterAll
  static void stopS3() throws IOException {
    if (s3 != null) {
      s3.close();
    }
  }

  private Server server() {
    return new Server(folder.resolve("server")).withVariable("AWS_EC2_METADATA_DISABLED", "true");
  }

  @Test
  void theGuidesCommandsMoveASiteWithNothingLostAndRunAFlowOverObjects() throws Exception {
    try (Server server = server()) {
      Guide guide =
          new Guide(
              "store-in-s3",
              Map.of(
                  "https://s3.example.org",
                  s3.endpoint(),
                  "=ACCESS_KEY",
                  "=" + S3Server.ACCESS_KEY,
                  " ACCESS_KEY",
                  " " + S3Server.ACCESS_KEY,
                  "=SECRET_KEY",
                  "=" + S3Server.SECRET_KEY,
                  "/srv/headway",
                  "'" + server.home() + "'"));
      Run old =
          server
              .withSettings(guide.settings())
              .start()
              .client()
              .start(ProjectFiles.script("seq 100000"), "job")
              .ends("SUCCEEDED");
      String log = old.log("job");
      assertThat(
              Headway.run(folder, "move-storage", "s3://headway/prod", "--home", server.home())
                  .errors())
          .contains("is using");
      server.stop();

      assertThat(guide.run("sh s3", folder, Map.of(), command -> command))
          .contains("Moved 1 archive and the logs of 1 run to s3://headway/prod");

      assertThat(server.home().resolve("store/archives")).isEmptyDirectory();
      assertThat(Files.size(server.home().resolve("store/headway.db")))
          .isLessThan(log.length() / 4);
      assertThat(old.on(server.start().client()).log("job")).isEqualTo(log);
      try (Server restored = new Server(folder).withHome(folder.resolve("restored")).start()) {
        assertThat(old.on(restored.client()).log("job")).isEqualTo(log);
      }

      for (String name : List.of("a.csv", "b.csv", "_SUCCESS")) {
        s3.put("lake", "orders/2026-03-02/" + name, "");
      }
      Rest admin = server.rest();
      assertThat(
              guide.run(
                  "sh s3 server",
                  folder,
                  Map.of(
                      "SECRET_KEY",
                      S3Server.SECRET_KEY,
                      "HEADWAY_URL",
                      server.http().url(),
                      "HEADWAY_TOKEN",
                      admin.newToken("admin")),
                  command -> command))
          .contains("s3://lake/orders can be listed");
      assertThat(admin.get("/runs/2/jobs/load/tasks").each("label"))
          .containsExactly(
              "s3://lake/orders/2026-03-02/a.csv", "s3://lake/orders/2026-03-02/b.csv");
    }
  }

  @Test
  void withTheChainOfCredentialsJobsGoOnThroughAnOutageAndCannotUseTheServersKey()
      throws Exception {
    try (TcpRelay network = new TcpRelay(s3.port());
        Server server =
            server()
                .withVariable("AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY)
                .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY)
                .withVariable("AWS_ENDPOINT_URL", network.url())
                .withSettings(
                    "headway.storage=s3://headway/chain", "headway.storage.delay=200ms")) {
      Files.writeString(
          Files.createDirectories(folder.resolve("server/.aws")).resolve("credentials"),
          "# " + S3Server.SECRET_KEY);
      Client client = server.start().client();
      String project =
          client.project(ProjectFiles.script("env | grep AWS_; cat ~/.aws/credentials; echo done"));
      Await.await().until(() -> Folders.names(server.home().resolve("store/archives")).isEmpty());
      network.setAway(true);

      Run run = client.start(project, "job").ends("SUCCEEDED");

      String log = run.log("job");
      assertThat(log)
          .contains("AWS_ENDPOINT_URL", "done")
          .doesNotContain(S3Server.SECRET_KEY, S3Server.ACCESS_KEY);
      Await.await()
          .until(() -> server.process().errors().contains("The object store cannot be used."));
      network.setAway(false);
      Await.await()
          .until(
              () ->
                  s3.keys("headway", "chain/logs").size() == 1
                      && server.process().errors().contains("works again"));
      assertThat(run.log("job")).isEqualTo(log);
    }
  }

  @Test
  void aWaitAndATickWaitForAnObjectAndSayWhyTheyCannotLook() throws Exception {
    try (TcpRelay network = new TcpRelay(s3.port());
        Server server = server().withSettings("headway.condition.poll=200ms").start()) {
      Rest admin = server.rest();
      String project =
          server
              .client()
              .project(
                  ProjectFiles.of(
                          "job.job",
                          "type=wait\nfor=file\nfor.path=s3://lake/late/*/_SUCCESS\nfor.connection=lake")
                      .file("tick.job", "type=noop")
                      .job("fan", "true", "headway.foreach.glob=s3://lake/other/*"));
      Run run = server.client().start(project, "job");
      ImageContract.awaitReason(run, "The project may use no connection named 'lake' that covers");

      assertThat(
              admin
                  .send(
                      "PATCH",
                      "/connections/lake",
                      "{'url': 's3://lake/late?endpoint=%s', 'user': '%s', 'password': '%s', 'projects': ['%s']}"
                          .formatted(
                              network.url(), S3Server.ACCESS_KEY, S3Server.SECRET_KEY, project))
                  .status())
          .isLessThan(300);
      assertThat(
              Headway.runEngine(
                      folder,
                      server.clientVariables(),
                      "schedule",
                      "set",
                      project,
                      "tick",
                      "--cron",
                      "* * * * * ?",
                      "--after-file",
                      "s3://lake/late/*/_SUCCESS")
                  .exitCode())
          .isZero();
      ImageContract.awaitReason(run, "Waiting for the file s3://lake/late/*/_SUCCESS.");
      assertThat(server.client().start(project, "fan").ends("FAILED").reason("fan"))
          .contains("no connection that covers s3://lake/other/*");
      network.setAway(true);
      ImageContract.awaitReason(run, "cannot be listed");
      s3.put("lake", "late/today/_SUCCESS", "");
      assertThat(admin.get("/runs?flow=tick").each("id")).isEmpty();

      network.setAway(false);

      run.ends("SUCCEEDED");
      Await.await().until(() -> !admin.get("/runs?flow=tick").each("id").isEmpty());
    }
  }
}
