package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The base of the tests that run jobs on one server in the test's JVM. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class JobTypeFixture {
  Path folder;
  InProcessServer server;
  Rest admin;

  String[] settings() {
    return new String[0];
  }

  @BeforeAll
  void startServer(@TempDir Path temporary) throws Exception {
    folder = temporary;
    server = new InProcessServer(folder, settings());
    admin = server.rest();
  }

  @AfterAll
  void stopServer() {
    server.close();
  }

  InProcessCli cli() {
    return new InProcessCli(folder, server.clientVariables());
  }

  InProcessCli cliOf(String user) throws Exception {
    return new InProcessCli(
        folder, Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", admin.newToken(user)));
  }

  /** A project whose one job, and so its one flow, is named a. */
  static ProjectFiles job(String type, String... properties) {
    return ProjectFiles.of("a.job", "type=" + type + "\n" + String.join("\n", properties));
  }

  String start(ProjectFiles files, String flow) throws Exception {
    return admin.submit(admin.newProject(files), flow, "{}");
  }

  /** Waits for the run to fail, and returns the reason of its job a. */
  String failure(String run) throws Exception {
    return admin.job(admin.ends(run, "FAILED"), "a").text("reason");
  }

  /** Returns why an upload of the files is refused. */
  String refusal(ProjectFiles files) throws Exception {
    Rest.Reply reply =
        admin.send("POST", "/projects/" + admin.newProject(job("noop")) + "/versions", files.zip());
    assertThat(reply.status()).as(reply.body()).isEqualTo(422);
    return reply.body().replace("\\u0027", "'");
  }

  static String idOf(String run) {
    return run.substring(run.lastIndexOf('/') + 1);
  }
}
