package dev.headway.run.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.headway.run.harness.RecordingHttpServer;
import dev.headway.run.harness.Server;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import jakarta.mail.internet.MimeMessage;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoticesIT {
  @TempDir static Path folder;
  private static GreenMail mail;
  private static Server server;

  @BeforeAll
  static void start() throws Exception {
    mail = new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP));
    mail.start();
    mail.setUser("headway@example.org", "headway", "of the mail");
    server =
        new Server(folder)
            .withSettings(
                "headway.callback.local.hosts=127.0.0.1",
                "mail.host=127.0.0.1",
                "mail.port=" + mail.getSmtp().getPort(),
                "mail.user=headway",
                "mail.password=of the mail",
                "mail.sender=Headway <headway@example.org>",
                "azkaban.webserver.url=https://flows.example.org",
                "headway.outbox.retry.delay=100ms",
                "headway.callback.hosts=127.0.0.1")
            .start();
  }

  @AfterAll
  static void stop() {
    server.close();
    mail.stop();
  }

  private static MimeMessage awaitMail(String domain) {
    return Await.await()
        .until(() -> mail.getReceivedMessagesForDomain(domain), messages -> messages.length > 0)[0];
  }

  private static void awaitInAudit(String project, String text) throws Exception {
    Rest admin = server.rest();
    Await.await()
        .untilAsserted(
            () -> assertThat(admin.get("/projects/" + project + "/audit").body()).contains(text));
  }

  @Test
  void aFailureMailNamesTheJobAndHoldsTheEndOfItsLog() throws Exception {
    String project =
        server
            .client()
            .project(
                ProjectFiles.flow(
                        "f",
                        """
        config: {failure.emails: "ann@failure.example, not@an..address", success.emails: bob@failure.example}
        nodes:
          - name: "报表\\r\\nBcc: eve@failure.example"
            type: command
            config: {command: "sh fail.sh ${db.password}", db.password: not-in-the-mail}
        """)
                    .file(
                        "fail.sh",
                        "echo the very start; seq 2000; echo \"no rows for é as $1\"; exit 3"));
    Run run = server.client().start(project, "f").ends("FAILED");
    MimeMessage message = awaitMail("failure.example");
    assertThat(message.getSubject())
        .isEqualTo(
            "[Headway] Run %d of %s/f failed: 报表  Bcc: eve@failure.example"
                .formatted(run.id(), project));
    assertThat((String) message.getContent())
        .contains(
            "no rows for é as ********", "https://flows.example.org/executor?execid=" + run.id())
        .doesNotContain("the very start", "not-in-the-mail");
    awaitInAudit(project, "These are not addresses: not@an..address. The others got the mail.");
    assertThat(mail.getReceivedMessagesForDomain("failure.example")).hasSize(1);
  }

  @Test
  void anOverrideIsMailed() throws Exception {
    String project =
        server
            .client()
            .project(ProjectFiles.script("true", "override.emails=ann@override.example"));
    server
        .rest()
        .put("/projects/" + project + "/flows/job/jobs/job/override", "{'properties': {}}");
    assertThat(awaitMail("override.example").getSubject()).contains("admin edited job job");
  }

  @Test
  void aWebhookAtASecretUrlGetsTextForAChatAndFactsForAProgram() throws Exception {
    try (RecordingHttpServer chat = new RecordingHttpServer("")) {
      Rest admin = server.rest();
      String project =
          admin.newProject(
              ProjectFiles.script(
                  "echo 'Error: <!channel>'; false", "headway.notify.webhook=${secret.chat}"));
      admin.put("/projects/" + project + "/secrets/chat", "{'value': '" + chat.url() + "/hook'}");
      admin.submit(project, "job", "");
      JsonObject message =
          JsonParser.parseString(chat.await(1).get(0).replace("200 /hook ", "")).getAsJsonObject();
      assertThat(message.get("text").getAsString())
          .contains(project + "/job failed", "job is FAILED.", "&lt;!channel&gt;");
      assertThat(message.get("status").getAsString()).isEqualTo("FAILED");
    }
  }

  @Test
  void aReceiverThatHangsDelaysNeitherJobsNorOtherReceivers() throws Exception {
    try (RecordingHttpServer hanging = new RecordingHttpServer("");
        RecordingHttpServer other = new RecordingHttpServer("")) {
      hanging.answerWith(0);
      server
          .client()
          .start(
              ProjectFiles.script(
                  "true",
                  "job.notification.started.1.url=" + hanging.url(),
                  "job.notification.success.1.url=" + hanging.url(),
                  "job.notification.completed.1.url=" + other.url() + "/?{job}/?{status}",
                  "job.end.notification.url=" + other.url() + "/hadoop?s=$jobStatus"),
              "job")
          .ends("SUCCEEDED");
      assertThat(other.await(2)).containsExactly("200 /job/succeeded", "200 /hadoop?s=SUCCEEDED");
      assertThat(hanging.await(1)).hasSize(1);
    }
  }

  @Test
  void aNoticeOutlastsFailuresAndACrashAndArrivesOnce() throws Exception {
    try (RecordingHttpServer receiver = new RecordingHttpServer("")) {
      receiver.answerWith(503);
      server
          .client()
          .start(
              ProjectFiles.script(
                  "true", "job.notification.success.1.url=" + receiver.url() + "/done"),
              "job")
          .ends("SUCCEEDED");
      receiver.await(2);
      assertThat(server.rest().get("/outbox").body()).contains("The receiver answered 503.");
      server.crash();
      receiver.answerWith(200);
      Rest admin = server.start().rest();
      Await.await().until(() -> !admin.get("/outbox").body().contains(receiver.url().substring(7)));
      assertThat(receiver.requests()).containsOnlyOnce("200 /done");
    }
  }

  @Test
  void aHostThatIsNotAllowedIsNotCalledAndTheProjectIsTold() throws Exception {
    try (RecordingHttpServer receiver = new RecordingHttpServer("")) {
      String project =
          server
              .client()
              .project(
                  ProjectFiles.script(
                      "true",
                      "job.notification.success.1.url="
                          + receiver.url().replace("127.0.0.1", "localhost")));
      server.client().start(project, "job").ends("SUCCEEDED");
      awaitInAudit(project, "headway.callback.hosts does not allow that host");
      assertThat(receiver.requests()).isEmpty();
    }
  }
}
