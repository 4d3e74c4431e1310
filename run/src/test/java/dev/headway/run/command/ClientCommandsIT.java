package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Patiently;
import dev.headway.run.harness.ProjectFiles;
import dev.headway.run.harness.Receiver;
import dev.headway.run.harness.Server;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line against a server with TLS. */
class ClientCommandsIT {
  @TempDir static Path folder;
  private static Server server;
  private static Map<String, String> environment;

  @BeforeAll
  static void start() throws Exception {
    keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "san=ip:127.0.0.1");
    keytool("-exportcert", "-rfc", "-file", "server.pem");
    environment = Map.of("HEADWAY_CA_FILE", folder.resolve("server.pem").toString());
    server =
        new Server(folder)
            .withSettings(
                "jetty.use.ssl=true",
                "jetty.keystore=" + folder.resolve("keys.p12"),
                "jetty.password=changeit",
                "headway.kill.grace=1s")
            .start();
    assertThat(typing(Server.PASSWORD + "\n", "login", server.http().url()).out())
        .contains("Logged in to https://127.0.0.1");
  }

  private static void keytool(String... arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool",
                "-keystore",
                "keys.p12",
                "-storepass",
                "changeit",
                "-alias",
                "test"));
    command.addAll(List.of(arguments));
    assertThat(new ProcessBuilder(command).directory(folder.toFile()).start().waitFor()).isZero();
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

  private static String submit(String project) throws Exception {
    return JsonParser.parseString(says(0, "submit", project, "--json"))
        .getAsJsonObject()
        .get("id")
        .getAsString();
  }

  @Test
  void aFailedRunIsExplainedMendedAndRetried() throws Exception {
    Path project =
        new ProjectFiles()
            .job("first", "echo once")
            .job(
                "load",
                "echo \"with $KEY\"; [ \"$KEY\" = right-key ]",
                "dependencies=first",
                "env.KEY=${secret.key}")
            .writeTo(folder.resolve("sales"));
    assertThat(says(0, "upload", project))
        .contains("Uploaded version 1 of sales. Its flows: load.")
        .doesNotContain("warning");
    String failed = says(1, "submit", "sales", "--wait");
    String run = failed.replaceFirst("(?s)Submitted run (\\d+).*", "$1");
    assertThat(failed).contains("of sales/load is FAILED. Job load failed.");
    assertThat(says(0, "why", run))
        .contains("  load is FAILED.", "secret.key")
        .doesNotContain("first");
    assertThat(says(0, "runs", "sales", "--status", "failed"))
        .containsPattern(run + " +sales +load +FAILED");
    typing("right-key\r\n", "secrets", "sales", "--set", "key");
    assertThat(says(0, "retry", run, "--wait")).contains("is SUCCEEDED.");
    assertThat(says(0, "status", run))
        .containsPattern("first +SUCCEEDED +0")
        .containsPattern("load +SUCCEEDED +1");
    assertThat(says(0, "logs", run, "load")).contains("INFO - with ********");
    assertThat(says(2, "status", "987654", "--json"))
        .contains("{\"error\":\"There is no run 987654.\"}");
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
          Patiently.await()
              .until(waiting::out, out -> out.contains(".\n"))
              .replaceFirst("(?s)Submitted run (\\d+).*", "$1");
      try (Headway following = Headway.start(folder, environment, "logs", "-f", run, "job")) {
        Patiently.await().until(() -> following.out().contains("INFO - before"));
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
  void aRunIsPausedKilledAndMarked() throws Exception {
    says(0, "upload", ProjectFiles.script("sleep 600").writeTo(folder.resolve("endless")));
    String run = submit("endless");
    assertThat(says(0, "pause", run)).contains("is PAUSED. Paused by admin.");
    assertThat(says(1, "kill", run, "--wait")).contains("is KILLED. Cancelled by admin.");
    assertThat(says(0, "succeed", run, "job")).contains("is SUCCEEDED.");
  }

  @Test
  void aUserIsAddedGivenRightsAndAToken(@TempDir Path home) throws Exception {
    says(0, "upload", ProjectFiles.script("true").writeTo(folder.resolve("any")), "shared");
    assertThat(typing("long enough", "users", "ann", "--password", "--groups", "etl").out())
        .containsPattern("ann +store +etl");
    says(0, "grant", "shared", "--group", "etl", "read");
    Map<String, String> ann = new HashMap<>(environment);
    ann.put("HEADWAY_TOKEN", says(0, "tokens", "--user", "ann", "--issue", "a script").strip());
    ann.put("HEADWAY_URL", server.http().url() + "/");
    assertThat(Headway.runEngine(home, ann, "projects").out()).contains("shared").hasLineCount(2);
    assertThat(Headway.runEngine(home, ann, "submit", "shared").errors())
        .contains("ann lacks the right EXECUTE");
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
    try (Receiver other = new Receiver("")) {
      assertThat(Headway.runEngine(folder, Map.of("HEADWAY_URL", other.url()), "runs").errors())
          .contains("There is no token for " + other.url());
      assertThat(other.requests()).isEmpty();
    }
  }
}
