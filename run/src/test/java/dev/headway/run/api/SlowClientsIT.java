package dev.headway.run.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Server;
import dev.headway.run.harness.SlowClients;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that stop sending or reading, on a server with a small heap and a remote worker. */
@Thorough
class SlowClientsIT {
  private static final String WORKER = "Authorization: Bearer " + Server.WORKER_TOKEN;

  @TempDir static Path folder;
  private static Server server;
  private static Server worker;
  private static Rest admin;
  private static String token;
  private static String project;

  @BeforeAll
  static void start() throws Exception {
    server =
        new Server(folder.resolve("server"))
            .withVariable("HEADWAY_JAVA_OPTIONS", "-Xmx256m")
            .start("--slots", "0");
    worker = new Server(folder.resolve("worker")).startWorker(server.http().url());
    admin = server.rest();
    token = "Authorization: Bearer " + admin.newToken("admin");
    byte[] ballast = new byte[6 << 20];
    new Random(1).nextBytes(ballast);
    Await.await().until(() -> !admin.get("/workers").each("id").isEmpty());
    project =
        admin.newProject(
            ProjectFiles.script("true")
                .job("loud", "yes \"$(printf '\"%0999d' 0)\" | head -n 6000; echo the end")
                .file("ballast", ballast));
  }

  @AfterAll
  static void stop() {
    worker.close();
    server.close();
  }

  @AfterEach
  void leavesNothingBehind() {
    Await.await().until(() -> server.home().resolve("uploads").toFile().list().length == 0);
  }

  private static void assertThatOthersAreServed() throws Exception {
    assertThat(server.http().get("/health/live").statusCode()).isEqualTo(200);
    admin.awaitStatus(admin.submit(project, "job", ""), "SUCCEEDED");
    assertThat(server.process().errors()).doesNotContain("OutOfMemoryError", "\tat ");
  }

  @Test
  void halfSentRequestsKeepNobodyWaitingAndCanStillBeFinished() throws Exception {
    try (SlowClients slow = new SlowClients(server.http())) {
      String rest = "correct+horse+%C3%A9";
      String start = "action=login&username=admin&password=";
      Socket login =
          slow.open(
              250, "POST /", start, SlowClients.FORM, "Content-Length: " + (start + rest).length());
      String large = "Content-Length: 9000000";
      slow.open(210, "POST /api/v1/projects/" + project + "/versions", "PK", token, large);
      slow.open(70, "POST /manager", "--b", "Content-Type: multipart/form-data; boundary=b", large);
      Socket json = slow.open(70, "POST /api/v1/projects", "{", token, "Content-Length: 34");
      slow.open(70, "POST /worker/v1/heartbeat", "{", WORKER, large);
      slow.open(70, "POST /worker/v1/parcels", "PK", WORKER, large);
      slow.open(40, "POST /", "a=" + "x".repeat(8_000_000), SlowClients.FORM, large);

      assertThatOthersAreServed();

      assertThat(slow.answered()).isZero();
      assertThat(SlowClients.finish(login, rest)).contains("\"status\" : \"success\"");
      assertThat(SlowClients.finish(json, "\"name\":\"late\",\"description\":\"ok\"}"))
          .contains(" 201 ");
    }
  }

  @Test
  void unreadRepliesKeepNobodyWaitingAndArriveWhole() throws Exception {
    String run = admin.submit(project, "loud", "");
    admin.awaitStatus(run, "SUCCEEDED");
    String log = run + "/jobs/loud/log";
    try (SlowClients slow = new SlowClients(server.http())) {
      List<String> requests =
          Stream.of("?length=4194304", "/text", "/stream")
              .map(end -> "GET /api/v1" + log + end)
              .toList();
      for (String request : requests) {
        slow.open(70, request, "", token);
      }
      String id = run.substring("/runs/".length());
      slow.open(
          5,
          "GET /executor?ajax=fetchExecJobLogs&jobId=loud&offset=0&length=4194304&execid=" + id,
          "",
          token);
      slow.open(70, "GET /manager?download=true&project=" + project, "", token);
      Await.await().until(() -> slow.answered() == 285);

      assertThatOthersAreServed();

      // These come last, since a client that reads nothing is cut off in the end.
      List<String> replies = new ArrayList<>();
      for (String request : requests) {
        replies.add(SlowClients.finish(slow.open(1, request, "", token), ""));
      }
      assertThat(linesIn(replies.get(0))).isBetween(3900, 4200);
      assertThat(linesIn(replies.get(1))).isEqualTo(6000);
      assertThat(replies.get(0).endsWith("\"}\n")).isTrue();
      assertThat(Stream.of("the end", "event: end").allMatch(replies.get(2)::contains)).isTrue();
    }
  }

  private static int linesIn(String reply) {
    return reply.split("\"0{999}", -1).length - 1;
  }

  @Test
  void pastTheLimitOfConnectionsTheLongestSilentIsClosed() throws Exception {
    try (SlowClients slow = new SlowClients(server.http())) {
      String start = "GET /health/live HTTP/1.0\r\nFiller: " + "x".repeat(60_000);
      Socket first = slow.openRaw(1, start);
      assertThatOthersAreServed();
      slow.openRaw(1100, start);
      Socket last = slow.openRaw(1, start);

      assertThat(first.getInputStream().read()).isEqualTo(-1);
      assertThat(SlowClients.finish(last, "\r\n\r\n")).endsWith("Alive.\n");
      assertThatOthersAreServed();
    }
  }
}
