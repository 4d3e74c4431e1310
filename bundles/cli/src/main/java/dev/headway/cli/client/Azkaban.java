package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A live Azkaban, which is only ever read. */
final class Azkaban {
  private final String url;
  private final Remote transport;
  private final String session;

  Azkaban(String url, String user, String password) throws IOException, InterruptedException {
    this.url = url;
    this.transport = new Remote(url, "");
    this.session =
        post("/", Map.of("action", "login", "username", user, "password", password))
            .text("session.id");
  }

  /** Takes the names and values of the parameters in turn. */
  Json ask(String path, String ajax, String... parameters) throws InterruptedException {
    Map<String, String> form = new HashMap<>(Map.of("ajax", ajax));
    for (int i = 0; i < parameters.length; i += 2) {
      form.put(parameters[i], parameters[i + 1]);
    }
    // Some of its routes take only a GET, and the cookie keeps the session out of its logs.

    return checked(transport.read(withSession(path + Remote.query(form))));
  }

  /** False if nothing has been uploaded, or the zip may not be had. */
  boolean download(String project, Path zip) throws InterruptedException {
    return transport
        .exchange(
            withSession("/manager" + Remote.query(Map.of("project", project, "download", true))),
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
    return HttpRequest.newBuilder(URI.create(url + target))
        .timeout(Duration.ofMinutes(2))
        .header("Cookie", "azkaban.browser.session.id=" + session);
  }

  private Json post(String path, Map<String, String> form) throws InterruptedException {
    return checked(
        transport.read(
            HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofMinutes(2))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(Remote.query(form).substring(1)))));
  }

  private static Json checked(Json reply) {
    if (reply.has("error")) {
      throw RefusedException.forbidden("Azkaban says: " + reply.text("error"));
    }
    return reply;
  }
}
