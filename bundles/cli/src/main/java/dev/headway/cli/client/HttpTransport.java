package dev.headway.cli.client;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.headway.core.RefusedException;
import dev.headway.internal.io.TrustedCertificates;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;

/** Sends requests to one server. */
public final class HttpTransport {
  public static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final String url;
  private final HttpClient client;

  public HttpTransport(String url) throws IOException {
    this(url, Optional.empty());
  }

  /**
   * Creates a transport whose TLS context, if there is one, replaces the usual trusted
   * certificates.
   */
  public HttpTransport(String url, Optional<SSLContext> tls) throws IOException {
    this.url = url;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10));
    if (url.startsWith("http:")) {
      // The client would otherwise load Java's certificates and ciphers, which takes a third of a
      // short command's time. It follows no redirects, so it never uses this empty TLS context.
      builder.sslContext(new SSLContext(null, null, "none") {}).sslParameters(new SSLParameters());
    } else {
      (tls.isPresent() ? tls : TrustedCertificates.trusted()).ifPresent(builder::sslContext);
    }
    this.client = builder.build();
  }

  /** The target is a path, with any query. */
  public HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(URI.create(url + target));
  }

  /** Sends a request, and leaves it to the caller to explain a failure. */
  public <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body)
      throws IOException, InterruptedException {
    return client.send(request.build(), body);
  }

  /** Sends a request to a Headway server. A failure to get an answer is thrown as a refusal. */
  <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body)
      throws InterruptedException {
    try {
      return send(request, body);
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  /** Parses a reply. An empty body is treated as an empty object. */
  JsonObject parse(int status, String body) {
    try {
      return body.isBlank() ? new JsonObject() : JsonParser.parseString(body).getAsJsonObject();
    } catch (JsonParseException | IllegalStateException e) {
      throw RefusedException.unavailable(
          "%s answered %d, and its reply is not from Headway's API.".formatted(url, status), e);
    }
  }

  /** Converts an error status to a refusal, with the server's message if it sent one. */
  RefusedException refusal(int status, JsonObject body) {
    String message =
        body.get("error") instanceof JsonPrimitive error
            ? error.getAsString()
            : "%s answered %d.".formatted(url, status);
    return switch (status) {
      case 400, 413 -> RefusedException.invalid(message);
      case 401, 403, 429 -> RefusedException.forbidden(message);
      case 404 -> RefusedException.notFound(message);
      case 409 -> RefusedException.conflict(message);
      default -> RefusedException.unavailable(message, null);
    };
  }

  RefusedException unreachable(IOException fault) {
    String why =
        fault instanceof SSLException
            ? TrustedCertificates.explain(fault)
            : fault instanceof ConnectException || fault instanceof HttpConnectTimeoutException
                ? "Is the server running? HEADWAY_URL chooses another."
                : "It did not answer ("
                    + fault.getMessage()
                    + "), so the request may or may not have taken effect.";
    return RefusedException.unavailable("Cannot reach " + url + ". " + why, null);
  }
}
