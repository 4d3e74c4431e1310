package dev.headway.cli.azkaban;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.HttpTransport;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/** A read-only client for a running Azkaban server. */
final class AzkabanClient {

  private final HttpTransport transport;
  private final String session;

  AzkabanClient(String url, String user, String password) throws IOException, InterruptedException {

    this.transport = new HttpTransport(url);
    this.session =
        post("/", Map.of("action", "login", "username", user, "password", password))
            .text("session.id");
  }

  /** Calls an ajax route. The parameters are alternating names and values. */
  AzkabanJson getAjax(String path, String ajax, String... parameters) throws InterruptedException {
    Map<String, String> form = new HashMap<>(Map.of("ajax", ajax));
    for (int i = 0; i < parameters.length; i += 2) {
      form.put(parameters[i], parameters[i + 1]);
    }
    // Some of Azkaban's routes accept only GET. The session id goes in a cookie, which keeps it out
    // of Azkaban's logs.

    return read(withSession(path + ApiClient.query(form)));
  }

  /**
   * Downloads a project's zip. Returns false if nothing has been uploaded, or if Azkaban refuses
   * the download.
   */
  boolean download(String project, Path zip) throws InterruptedException {
    return transport
        .exchange(
            withSession("/manager" + ApiClient.query(Map.of("project", project, "download", true))),
            HttpResponse.BodyHandlers.ofFile(
                zip,
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE,
                StandardOpenOption.TRUNCATE_EXISTING))
        .headers()
        .firstValue("Content-Type")
        .filter(type -> type.contains("zip"))
        .isPresent();
  }

  private HttpRequest.Builder withSession(String target) {
    return transport
        .request(target)
        .timeout(HttpTransport.TIMEOUT)
        .header("Cookie", "azkaban.browser.session.id=" + session);
  }

  private AzkabanJson post(String path, Map<String, String> form) throws InterruptedException {
    return read(
        transport
            .request(path)
            .timeout(HttpTransport.TIMEOUT)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(ApiClient.query(form).substring(1))));
  }

  private AzkabanJson read(HttpRequest.Builder request) throws InterruptedException {
    HttpResponse<String> response =
        transport.exchange(request, HttpResponse.BodyHandlers.ofString(UTF_8));
    AzkabanJson reply = new AzkabanJson(transport.parse(response.statusCode(), response.body()));
    if (response.statusCode() >= 300) {
      throw transport.refusal(response.statusCode(), reply.object());
    }
    if (reply.has("error")) {
      throw RefusedException.forbidden("Azkaban says: " + reply.text("error"));
    }
    return reply;
  }
}
