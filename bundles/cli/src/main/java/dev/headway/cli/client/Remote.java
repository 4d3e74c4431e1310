package dev.headway.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.headway.core.Certificates;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/**
 * A server's {@code /api/v1}. Whatever it refuses, or keeps it from answering, is a {@link
 * RefusedException}.
 */
final class Remote {

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final String url;
  private final String authorization;
  private final HttpClient client;

  Remote(String url, String authorization) throws IOException {
    this.url = url;
    this.authorization = authorization;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10));
    Certificates.trusted().ifPresent(builder::sslContext);
    this.client = builder.build();
  }

  /** A path from its segments, each of which stays one whatever it holds. */
  static String path(Object... segments) {
    return Stream.of(segments).map(segment -> "/" + encode(segment)).collect(Collectors.joining());
  }

  /** Leaves out the parameters whose values are empty. */
  static String query(Map<String, ?> parameters) {
    return parameters.entrySet().stream()
        .filter(entry -> !entry.getValue().toString().isEmpty())
        .map(entry -> entry.getKey() + "=" + encode(entry.getValue()))
        .collect(Collectors.joining("&", "?", ""));
  }

  private static String encode(Object value) {
    return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
  }

  Json get(String path) throws InterruptedException {
    return read(request(path).timeout(PATIENCE));
  }

  /** The items of a list, page after page, as one object. */
  Json list(String path, Map<String, String> filter, int most) throws InterruptedException {
    JsonArray items = new JsonArray();
    Map<String, String> query = new HashMap<>(filter);
    do {
      query.put("limit", Integer.toString(Math.min(1000, most - items.size())));
      Json page = get(path + query(query));
      page.list("items").forEach(item -> items.add(item.object()));
      query.put("after", page.text("next"));
    } while (!query.getOrDefault("after", "").isEmpty() && items.size() < most);
    JsonObject all = new JsonObject();
    all.add("items", items);
    return new Json(all);
  }

  Json list(String path) throws InterruptedException {
    return list(path, Map.of(), Integer.MAX_VALUE);
  }

  Json send(String method, String path, Map<String, ?> body) throws InterruptedException {
    return read(
        request(path)
            .timeout(PATIENCE)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(new Gson().toJson(body))));
  }

  /** Puts something that may replace another of its name, and returns whether it did. */
  boolean put(String path, String member, Object value) throws InterruptedException {
    try {
      send("PUT", path, Map.of(member, value, "mustBeNew", true));
      return false;
    } catch (RefusedException refusal) {
      if (refusal.kind() != RefusedException.Kind.CONFLICT) {
        throw refusal;
      }
      send("PUT", path, Map.of(member, value));
      return true;
    }
  }

  /** The reply has an {@code error} beside its findings if the project has errors. */
  Json upload(String path, Path zip) throws IOException, InterruptedException {
    return read(
        request(path)
            .header("Content-Type", "application/zip")
            .POST(HttpRequest.BodyPublishers.ofFile(zip)));
  }

  InputStream openEvents(String path, String lastEventId) throws InterruptedException {
    HttpResponse<InputStream> response =
        exchange(
            request(path).timeout(PATIENCE).header("Last-Event-ID", lastEventId),
            HttpResponse.BodyHandlers.ofInputStream());
    if (response.statusCode() == 200) {
      return response.body();
    }
    try (InputStream body = response.body()) {
      throw refusal(
          response.statusCode(),
          parse(response.statusCode(), new String(body.readAllBytes(), UTF_8)));
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url + "/api/v1" + path))
        .header("Authorization", authorization);
  }

  Json read(HttpRequest.Builder request) throws InterruptedException {
    HttpResponse<String> response = exchange(request, HttpResponse.BodyHandlers.ofString(UTF_8));
    Json reply = parse(response.statusCode(), response.body());
    if (response.statusCode() >= 300 && !reply.has("findings")) {
      throw refusal(response.statusCode(), reply);
    }
    return reply;
  }

  <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body)
      throws InterruptedException {
    try {
      return client.send(request.build(), body);
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private Json parse(int status, String body) {
    try {
      return Json.parse(body);
    } catch (JsonParseException | IllegalStateException e) {
      throw RefusedException.unavailable(
          "%s answered %d, and not as Headway does.".formatted(url, status), e);
    }
  }

  private RefusedException refusal(int status, Json reply) {
    String message =
        reply.has("error") ? reply.text("error") : "%s answered %d.".formatted(url, status);
    return switch (status) {
      case 400, 413 -> RefusedException.invalid(message);
      case 401 ->
          RefusedException.forbidden(
              authorization.startsWith("Basic")
                  ? "The user name or the password is wrong."
                  : url + " does not accept the token. Get a new one with 'headway login'.");
      case 403, 429 -> RefusedException.forbidden(message);
      case 404 -> RefusedException.notFound(message);
      case 409 -> RefusedException.conflict(message);
      default -> RefusedException.unavailable(message, null);
    };
  }

  private RefusedException unreachable(IOException fault) {
    String why =
        fault instanceof SSLException
            ? "TLS failed. If the server's certificate is its own, name its PEM file in "
                + Certificates.VARIABLE
                + "."
            : fault instanceof ConnectException || fault instanceof HttpConnectTimeoutException
                ? "Is the server running? HEADWAY_URL chooses another."
                : "It did not answer ("
                    + fault.getMessage()
                    + "), so the request may or may not have taken effect.";
    return RefusedException.unavailable("Cannot reach " + url + ". " + why, null);
  }
}
