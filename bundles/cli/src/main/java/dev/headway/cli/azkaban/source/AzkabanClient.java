package dev.headway.cli.azkaban.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.HttpTransport;
import dev.headway.core.RefusedException;
import dev.headway.runtime.ErrorText;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** A read-only client for a running Azkaban server, of release 3.30 or later. */
public final class AzkabanClient {
  /** How a release answers a request that only later releases have. */
  private static final String UNKNOWN_REQUEST = "Cannot execute command";

  private final String url;
  private final Optional<CertificatePin> pin;
  private final HttpTransport transport;
  private final String session;

  public AzkabanClient(String url, Optional<CertificatePin> pin, String user, String password)
      throws IOException, InterruptedException {
    this.url = url;
    this.pin = pin;
    this.transport = new HttpTransport(url, pin.map(CertificatePin::context));
    String form =
        ApiClient.query(Map.of("action", "login", "username", user, "password", password))
            .substring(1);
    this.session =
        withoutError(
                read(
                    "the login",
                    request("/")
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString(form))))
            .text("session.id");
    if (session.isEmpty()) {
      throw notAzkaban("the login");
    }
  }

  /** Calls an ajax route. */
  public AzkabanJson get(String path, String ajax, Map<String, String> parameters)
      throws IOException, InterruptedException {
    return find(path, ajax, parameters)
        .orElseThrow(
            () ->
                RefusedException.unavailable(
                    "This release of Azkaban does not answer %s.".formatted(ajax), null));
  }

  /** Calls an ajax route. Returns empty if this release of Azkaban does not have it. */
  public Optional<AzkabanJson> find(String path, String ajax, Map<String, String> parameters)
      throws IOException, InterruptedException {
    Map<String, String> query = new HashMap<>(parameters);
    query.put("ajax", ajax);
    return Optional.of(read(ajax, withSession(path + ApiClient.query(query))))
        .filter(reply -> !reply.text("error").startsWith(UNKNOWN_REQUEST))
        .map(AzkabanClient::withoutError);
  }

  /** Returns the HTML of a page. */
  String page(String path) throws IOException, InterruptedException {
    return send(withSession(path), HttpResponse.BodyHandlers.ofString(UTF_8)).body();
  }

  /** Downloads the zip of a project's latest version. */
  void download(String project, Path zip) throws IOException, InterruptedException {
    HttpResponse<Path> response =
        send(
            withSession("/manager" + ApiClient.query(Map.of("project", project, "download", true))),
            HttpResponse.BodyHandlers.ofFile(zip));
    if (!response.headers().firstValue("Content-Type").orElse("").contains("zip")) {
      throw RefusedException.forbidden("Azkaban refused to send its zip.");
    }
  }

  private HttpRequest.Builder request(String target) {
    return transport.request(target).timeout(HttpTransport.TIMEOUT);
  }

  /** The session id goes in a cookie, which keeps it out of Azkaban's logs. */
  private HttpRequest.Builder withSession(String target) {
    return request(target).header("Cookie", "azkaban.browser.session.id=" + session);
  }

  private AzkabanJson read(String what, HttpRequest.Builder request)
      throws IOException, InterruptedException {
    HttpResponse<String> response = send(request, HttpResponse.BodyHandlers.ofString(UTF_8));
    if (response.statusCode() >= 300) {
      throw RefusedException.unavailable(
          "%s answered %s with status %d.".formatted(url, what, response.statusCode()), null);
    }
    try {
      return new AzkabanJson(JsonParser.parseString(response.body()).getAsJsonObject());
    } catch (JsonParseException | IllegalStateException e) {
      throw notAzkaban(what);
    }
  }

  private RefusedException notAzkaban(String what) {
    return RefusedException.unavailable(
        "%s did not answer %s as Azkaban's web server does.".formatted(url, what), null);
  }

  private static AzkabanJson withoutError(AzkabanJson reply) {
    if (reply.has("error")) {
      throw RefusedException.forbidden("Azkaban says: " + reply.text("error"));
    }
    return reply;
  }

  private <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body)
      throws IOException, InterruptedException {
    try {
      return transport.send(request, body);
    } catch (SSLException e) {
      throw unreachable(explainTlsFailure(e));
    } catch (ConnectException e) {
      throw unreachable("Is Azkaban's web server running at that address?");
    } catch (IOException e) {
      throw unreachable(ErrorText.describe(e));
    }
  }

  private RefusedException unreachable(String why) {
    return RefusedException.unavailable("Cannot reach " + url + ". " + why, null);
  }

  private String explainTlsFailure(SSLException failure) throws IOException, InterruptedException {
    String advice =
        pin.isPresent()
            ? "Its certificate is not the one that --pin names. Its fingerprint is %s."
            : "Its certificate is not trusted, or does not name that host. If 'keytool -list' shows this fingerprint for Azkaban's key store, add --pin %s";
    return (pin.isPresent() ? pin.get().rejected() : readFingerprint())
        .map(advice::formatted)
        .orElse("TLS failed: " + failure.getMessage());
  }

  /** Starts a handshake that always fails, so nothing is sent to a server that is not trusted. */
  private Optional<String> readFingerprint() throws IOException, InterruptedException {
    CertificatePin probe = CertificatePin.rejectingAll();
    try {
      new HttpTransport(url, Optional.of(probe.context()))
          .send(request("/"), HttpResponse.BodyHandlers.discarding());
    } catch (SSLException expected) {
      // The probe has recorded the certificate, if the server sent one.
    }
    return probe.rejected();
  }
}
