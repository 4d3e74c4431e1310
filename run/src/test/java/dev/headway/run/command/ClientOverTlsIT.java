package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.RecordingHttpServer;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.SelfSignedCertificate;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line against a server with TLS. */
@Thorough
class ClientOverTlsIT {
  @TempDir static Path folder;
  private static Server server;
  private static Map<String, String> environment;

  @BeforeAll
  static void start() throws Exception {
    SelfSignedCertificate certificate = SelfSignedCertificate.create(folder, "ip:127.0.0.1");
    environment = Map.of("HEADWAY_CA_FILE", certificate.pem().toString());
    server =
        new Server(folder)
            .withSettings(
                "jetty.use.ssl=true",
                "jetty.keystore=" + certificate.keyStore(),
                "jetty.password=changeit",
                "headway.kill.grace=1s")
            .start();
    assertThat(typing(Server.PASSWORD + "\n", "login", server.http().url()).out())
        .contains("Logged in to https://127.0.0.1");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static Headway.Result typing(String input, Object... arguments) throws Exception {
    try (Headway headway = Headway.start(folder, environment, arguments)) {
      return headway.type(input).finish();
    }
  }

  private static String says(int exitCode, Object... arguments) throws Exception {
    Headway.Result result = typing("", arguments);
    assertThat(result.exitCode()).as("%s", result).isEqualTo(exitCode);
    return result.out() + result.errors();
  }

  @Test
  void followingAndWaitingOutlastARestartOfTheServer() throws Exception {
    Path gate = folder.resolve("gate");
    says(
        0,
        "upload",
        ProjectFiles.script(
                "echo before; while [ ! -e '" + gate + "' ]; do sleep 0.05; done; echo after")
            .writeTo(folder.resolve("slow")));
    try (Headway waiting = Headway.start(folder, environment, "submit", "slow", "--wait")) {
      String run =
          Await.await()
              .until(waiting::out, out -> out.contains(".\n"))
              .replaceFirst("(?s)Submitted run (\\d+).*", "$1");
      try (Headway following = Headway.start(folder, environment, "logs", "-f", run, "job")) {
        Await.await().until(() -> following.out().contains("INFO - before"));
        assertThat(says(3, "submit", "slow")).contains("already running");
        server.crash();
        server.start("--port", String.valueOf(URI.create(server.http().url()).getPort()));
        Files.createFile(gate);
        assertThat(following.finish().out())
            .containsOnlyOnce("INFO - before")
            .containsOnlyOnce("INFO - after");
        assertThat(waiting.finish().exitCode()).isZero();
      }
    }
  }

  @Test
  void whatGoesWrongOnTheWayIsNamed() throws Exception {
    assertThat(
            says(
                2,
                "upload",
                ProjectFiles.of("a.job", "command=true").writeTo(folder.resolve("faulty"))))
        .contains("a.job:1: error:", "changed nothing");
    assertThat(typing("wrong", "login").errors()).contains("password is wrong");
    assertThat(Headway.runEngine(folder, Map.of(), "runs").errors())
        .contains("TLS failed", "HEADWAY_CA_FILE");
    try (RecordingHttpServer other = new RecordingHttpServer("")) {
      assertThat(Headway.runEngine(folder, Map.of("HEADWAY_URL", other.url()), "runs").errors())
          .contains("There is no token for " + other.url());
      assertThat(other.requests()).isEmpty();
    }
  }
}
