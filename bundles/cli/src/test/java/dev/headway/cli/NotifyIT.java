package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.sun.net.httpserver.HttpServer;
import dev.headway.testing.SelfSignedCertificate;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sends notices to receivers that fail in the ways that real ones do. */
class NotifyIT {
  @TempDir Path folder;

  private final List<Long> requestTimes = new CopyOnWriteArrayList<>();
  private volatile int status = 200;
  private volatile String retryAfter = "0";
  private HttpServer receiver;

  @BeforeEach
  void start() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            int code = status;
            exchange.getResponseHeaders().add("Retry-After", retryAfter);
            requestTimes.add(System.currentTimeMillis());
            exchange.sendResponseHeaders(code, 0);
            exchange
                .getResponseBody()
                .write(
                    "{\"errcode\": 310000, \"errmsg\": \"keywords not in content\"}"
                        .getBytes(UTF_8));
          }
        });
    receiver.start();
  }

  @AfterEach
  void stop() {
    receiver.stop(0);
  }

  private String url() {
    return "http://127.0.0.1:" + receiver.getAddress().getPort() + "/secret-token";
  }

  private InProcessServer server(String... settings) throws Exception {
    return new InProcessServer(Files.createTempDirectory(folder, "server"), settings);
  }

  private String notifyTest(InProcessServer server, int exitCode, String... arguments)
      throws Exception {
    return new InProcessCli(folder, server.clientVariables())
        .says(exitCode, Stream.concat(Stream.of("notify", "test"), Stream.of(arguments)).toArray());
  }

  private static JsonArray failingChannels(Rest caller) throws Exception {
    return caller.get("/overview").json().getAsJsonArray("failingChannels");
  }

  @Test
  void theTestShowsEachChannelsAnswer() throws Exception {
    try (MailRelay relay = new MailRelay(Optional.empty());
        InProcessServer server =
            server(
                relay.settings(
                    "headway.notify.slack=" + url(),
                    "headway.notify.dingtalk=" + url(),
                    "headway.notify.slak=" + url()))) {
      assertThat(notifyTest(server, 1).replaceAll(" +", " "))
          .contains(
              "mail mail delivered The mail server accepted it for headway@example.org.",
              "delivered The receiver answered 200.",
              "FAILED The receiver answered 200: errcode 310000, keywords not in content.",
              "FAILED No bundle offers the channel 'slak'.")
          .doesNotContain("secret-token");
      assertThat(notifyTest(server, 1, "--mail", "gone@example.org")).contains("550 No such user");
      assertThat(server.rest().newUser("ann").send("POST", "/notices/test", "{}").status())
          .isEqualTo(403);
      assertThat(requestTimes).hasSize(4);
    }
  }

  @Test
  void aFlowsOwnChannelsAreTestedWithItsSecrets() throws Exception {
    try (InProcessServer server = server("headway.callback.local.hosts=127.0.0.1")) {
      Rest admin = server.rest();
      String project =
          admin.newProject(
              ProjectFiles.script("true", "headway.notify.teams=${secret.chat}")
                  .job("quiet", "true"));

      assertThat(notifyTest(server, 2)).contains("no channel to test");
      assertThat(notifyTest(server, 2, project, "quiet")).contains("no channel to test");
      assertThat(notifyTest(server, 2, project, "typo")).contains("no flow named 'typo'");
      assertThat(notifyTest(server, 1, project, "job")).contains("FAILED", "secret.chat");
      admin.put("/projects/" + project + "/secrets/chat", "{'value': '" + url() + "'}");
      assertThat(notifyTest(server, 0, project, "job"))
          .contains("teams", "delivered")
          .doesNotContain("secret-token");
      Rest reader = admin.newUser("reader");
      admin.put("/projects/" + project + "/users/reader", "{'rights': ['READ']}");
      assertThat(
              reader.send("POST", "/projects/" + project + "/flows/job/notices/test", "").status())
          .isEqualTo(403);
      assertThat(requestTimes).hasSize(1);
    }
  }

  @Test
  void aRelaysOwnCertificateIsTrustedOnlyIfTheSettingNamesIt() throws Exception {
    SelfSignedCertificate certificate = SelfSignedCertificate.create(folder);
    try (MailRelay relay = new MailRelay(Optional.of(certificate.context()))) {
      try (InProcessServer server = server(relay.settings("mail.tls=true"))) {
        assertThat(notifyTest(server, 1))
            .contains("name its PEM file in the setting mail.certificates");
      }
      try (InProcessServer server =
          server(
              relay.settings(
                  "mail.tls=true",
                  "mail.certificates=" + SelfSignedCertificate.create(folder).pem()))) {
        assertThat(notifyTest(server, 1))
            .contains("neither in the file that mail.certificates names");
      }
      assertThat(relay.mails).isEmpty();
      try (InProcessServer server =
          server(relay.settings("mail.tls=true", "mail.certificates=" + certificate.pem()))) {
        notifyTest(server, 0, "--mail", "ann@example.org");
      }
      assertThat(relay.mails).containsExactly(List.of("ann@example.org"));
    }
  }

  @ParameterizedTest
  @CsvSource({"ip:127.0.0.1, 0", "dns:other.example, 1"})
  void aCertificateFromATrustedAuthorityMustNameTheRelay(String name, int exitCode)
      throws Exception {
    SelfSignedCertificate authority = SelfSignedCertificate.create(folder);
    try (MailRelay relay = new MailRelay(Optional.of(authority.issue(name)));
        InProcessServer server =
            server(relay.settings("mail.tls=true", "mail.certificates=" + authority.pem()))) {
      notifyTest(server, exitCode);
    }
  }

  @Test
  void aGreylistedRecipientGetsTheMailLaterAndNobodyGetsItTwice() throws Exception {
    try (MailRelay relay = new MailRelay(Optional.empty());
        InProcessServer server = server(relay.settings())) {
      Rest admin = server.rest();
      String project =
          admin.newProject(
              ProjectFiles.script(
                  "false", "failure.emails=ann@example.org, grey@example.org, gone@example.org"));

      admin.awaitStatus(admin.submit(project, "job", ""), "FAILED");

      Await.await().until(() -> admin.get("/outbox").each("id").isEmpty());
      assertThat(relay.mails)
          .containsExactly(List.of("ann@example.org"), List.of("grey@example.org"));
      assertThat(admin.get("/projects/" + project + "/audit").body())
          .containsOnlyOnce("The mail server refused gone@example.org.");
    }
  }

  @Test
  void retryAfterHoldsBackEveryNoticeForThatReceiver() throws Exception {
    status = 429;
    retryAfter = "2";
    try (InProcessServer server =
        server(
            "headway.notify.slack=" + url(),
            "headway.notify.teams=" + url(),
            "headway.outbox.retry.delay=10ms")) {
      Rest admin = server.rest();
      admin.submit(admin.newProject(ProjectFiles.script("true")), "job", "");
      Await.await().until(() -> !requestTimes.isEmpty());
      status = 200;

      Await.await().until(() -> admin.get("/outbox").each("id").isEmpty());

      assertThat(requestTimes.size()).isGreaterThanOrEqualTo(3);
      assertThat(requestTimes.get(1) - requestTimes.get(0)).isGreaterThanOrEqualTo(2000);
    }
  }

  @Test
  void aChannelThatKeepsFailingIsOnTheOverviewUntilANoticeArrives() throws Exception {
    status = 503;
    try (InProcessServer server =
        server("headway.notify.slack=" + url(), "headway.outbox.retry.delay=20ms")) {
      Rest admin = server.rest();
      String project = admin.newProject(ProjectFiles.script("true"));
      admin.submit(project, "job", "");

      JsonArray failing =
          Await.await().until(() -> failingChannels(admin), channels -> !channels.isEmpty());
      assertThat(failing.toString())
          .contains(project, "127.0.0.1:", "The receiver answered 503.")
          .doesNotContain("secret-token");
      assertThat(failingChannels(admin.newUser("stranger"))).isEmpty();
      status = 200;
      Await.await().until(() -> failingChannels(admin).isEmpty());

      status = 404;
      admin.submit(project, "job", "");
      Await.await()
          .untilAsserted(
              () -> assertThat(failingChannels(admin).toString()).contains("\"droppedNotices\":1"));
    }
  }
}
