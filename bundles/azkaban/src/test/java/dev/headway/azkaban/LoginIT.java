package dev.headway.azkaban;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.Http;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.SharedInProcessServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SharedInProcessServer.class)
class LoginIT {
  private static final String QUERY = "/manager?ajax=fetchprojectflows&project=none";
  private static final String LAPSED = "{\n  \"error\" : \"session\"\n}";

  @Test
  void aLoginSetsACookieThatOtherSitesCannotUse(InProcessServer server) throws Exception {
    var reply =
        server
            .http()
            .post(
                "/",
                Map.of(
                    "action", "login", "username", "admin", "password", InProcessServer.PASSWORD));
    String id = Http.json(reply).get("session.id").getAsString();
    assertThat(reply.headers().firstValue("Set-Cookie").orElseThrow())
        .startsWith("azkaban.browser.session.id=" + id + "; Path=/")
        .contains("HttpOnly", "SameSite=Strict");

    assertThat(server.http().get("/?logout&session.id=" + id).statusCode()).isEqualTo(302);
    assertThat(server.http().get(QUERY + "&session.id=" + id).body()).isEqualTo(LAPSED);
  }

  @ParameterizedTest
  @CsvSource({"admin,admin", "admin,''", "azkaban,azkaban"})
  void thereIsNoDefaultPassword(String user, String password, InProcessServer server)
      throws Exception {
    JsonObject reply =
        Http.json(
            server
                .http()
                .post("/", Map.of("action", "login", "username", user, "password", password)));
    assertThat(reply.keySet()).containsExactly("error");
    assertThat(reply.get("error").getAsString()).startsWith("Incorrect Login.");
  }

  @Test
  void strangersAreTurnedAwayInTheWordsThatClientsExpect(InProcessServer server, Client client)
      throws Exception {
    Http http = server.http();
    String project = client.create();
    Map<String, String> create =
        Map.of("action", "create", "name", "strangers", "description", "d");

    assertThat(http.get(QUERY).body()).isEqualTo(LAPSED);
    assertThat(
            Http.json(http.post("/manager", create, "X-Requested-With", "XMLHttpRequest"))
                .get("action")
                .getAsString())
        .isEqualTo("login");
    assertThat(
            http.multipart(
                    Map.of("ajax", "upload", "project", project),
                    "p.zip",
                    "application/zip",
                    ProjectFiles.script("true").zip())
                .body())
        .isEqualTo("Login error. Need username and password");
    assertThat(http.post("/manager?password=x", create).body()).startsWith("Login error");
    assertThat(http.post("/manager", create).body())
        .contains(
            "<!-- /.login -->",
            "\n  <script type=\"text/javascript\" src=\"/js/azkaban/view/login.js\"></script>\n");
    assertThat(http.get("/manager?delete=true&project=" + project).statusCode()).isEqualTo(200);

    assertThat(client.flows(project)).isEmpty();
    assertThat(client.get("/index").body()).doesNotContain("strangers", "/.login");
  }

  @Test
  void aStaleCookieDoesNotHideAGoodParameter(InProcessServer server, Client client)
      throws Exception {
    var reply =
        server
            .http()
            .get(
                QUERY + "&session.id=" + client.session(),
                "Cookie",
                "azkaban.browser.session.id=stale");
    assertThat(reply.body()).contains("doesn't exist.");
  }

  @Test
  void aPostCanCarryThePasswordItself(InProcessServer server) throws Exception {
    assertThat(
            server
                .http()
                .post(QUERY, Map.of("username", "admin", "password", InProcessServer.PASSWORD))
                .body())
        .contains("doesn't exist.");
    assertThat(server.http().post(QUERY, Map.of("username", "admin", "password", "wrong")).body())
        .startsWith("Login error");
  }

  @Test
  void statusNeedsNoLogin(InProcessServer server) throws Exception {
    JsonObject status = Http.json(server.http().get("/status"));
    assertThat(status.get("pid").getAsLong()).isEqualTo(ProcessHandle.current().pid());
    assertThat(status.get("isDatabaseUp").getAsBoolean()).isTrue();
    assertThat(status.getAsJsonObject("executorStatusMap").keySet()).hasSize(1);
  }
}
