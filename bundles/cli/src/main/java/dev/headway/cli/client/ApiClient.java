package dev.headway.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.headway.api.Problem;
import dev.headway.api.cluster.BundleJson;
import dev.headway.api.json.Json;
import dev.headway.api.json.None;
import dev.headway.api.json.Page;
import dev.headway.api.json.ReplyReader;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Calls a server's {@code /api/v1}, with the API's own records. A refusal is a {@link
 * RefusedException}.
 */
public final class ApiClient {
  private static final int MAX_PAGE = 1000;
  private static final int UNPROCESSABLE = 422;

  private final String url;
  private final String authorization;
  private final HttpTransport transport;

  /** The server refused a project because of its validation findings. */
  public static final class InvalidProjectException extends Exception {
    private static final long serialVersionUID = 1;
    private final transient Problem problem;

    InvalidProjectException(Problem problem) {
      super(problem.error());
      this.problem = problem;
    }

    public Problem problem() {
      return problem;
    }
  }

  public ApiClient(String url, String authorization) throws IOException {
    this.url = url;
    this.authorization = authorization;
    this.transport = new HttpTransport(url);
  }

  /**
   * Builds a path from segments. Each is URL-encoded, so it stays one segment whatever it contains.
   */
  public static String path(Object... segments) {
    return Stream.of(segments).map(segment -> "/" + encode(segment)).collect(Collectors.joining());
  }

  /** Builds a query string, omitting the parameters whose values are empty. */
  public static String query(Map<String, ?> parameters) {
    return parameters.entrySet().stream()
        .filter(entry -> !entry.getValue().toString().isEmpty())
        .map(entry -> entry.getKey() + "=" + encode(entry.getValue()))
        .collect(Collectors.joining("&", "?", ""));
  }

  private static String encode(Object value) {
    return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
  }

  public <T> T get(String path, Class<T> type) throws InterruptedException {
    return read(call(request(path)), type);
  }

  /** Like {@link #get}, but returns empty if the server answers 404. */
  public <T> Optional<T> find(String path, Class<T> type) throws InterruptedException {
    try {
      return Optional.of(get(path, type));
    } catch (RefusedException refusal) {
      if (refusal.kind() != RefusedException.Kind.NOT_FOUND) {
        throw refusal;
      }
      return Optional.empty();
    }
  }

  /** Fetches the pages of a list until it ends or {@code max} items have been read. */
  public <T> List<T> list(String path, Class<T> type, Map<String, String> filter, int max)
      throws InterruptedException {
    List<T> items = new ArrayList<>();
    Map<String, String> query = new HashMap<>(filter);
    Optional<String> next;
    do {
      query.put("limit", Integer.toString(Math.min(MAX_PAGE, max - items.size())));
      JsonObject json = call(request(path + query(query)));
      Page<T> page = checked(() -> ReplyReader.readPage(json, type));
      items.addAll(page.items());
      next = page.next();
      next.ifPresent(after -> query.put("after", after));
    } while (next.isPresent() && items.size() < max);
    return items;
  }

  public <T> List<T> list(String path, Class<T> type) throws InterruptedException {
    return list(path, type, Map.of(), Integer.MAX_VALUE);
  }

  public <T> T send(String method, String path, Record body, Class<T> type)
      throws InterruptedException {
    return read(
        call(
            request(path)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(Json.write(body)))),
        type);
  }

  public void send(String method, String path, Record body) throws InterruptedException {
    send(method, path, body, None.class);
  }

  public void send(String method, String path) throws InterruptedException {
    send(method, path, new None());
  }

  /**
   * Creates or replaces a resource, and returns whether it replaced one.
   *
   * @param body builds the request body from the value of its member {@code mustBeNew}
   */
  public boolean put(String path, Function<Optional<Boolean>, Record> body)
      throws InterruptedException {
    try {
      send("PUT", path, body.apply(Optional.of(true)));
      return false;
    } catch (RefusedException refusal) {
      if (refusal.kind() != RefusedException.Kind.CONFLICT) {
        throw refusal;
      }
      send("PUT", path, body.apply(Optional.empty()));
      return true;
    }
  }

  public <T> T sendProject(String path, Path zip, Class<T> type)
      throws IOException, InterruptedException, InvalidProjectException {
    HttpResponse<String> response =
        transport.exchange(posting(path, zip), HttpResponse.BodyHandlers.ofString(UTF_8));
    if (response.statusCode() == UNPROCESSABLE) {
      throw new InvalidProjectException(
          read(transport.parse(UNPROCESSABLE, response.body()), Problem.class));
    }
    return read(bodyOf(response), type);
  }

  public BundleJson uploadBundle(Path jar) throws IOException, InterruptedException {
    return read(call(posting("/bundles", jar)), BundleJson.class);
  }

  /** The request has no timeout, because a large file can take any length of time. */
  private HttpRequest.Builder posting(String path, Path file) throws IOException {
    return untimed(path)
        .header("Content-Type", "application/zip")
        .POST(HttpRequest.BodyPublishers.ofFile(file));
  }

  InputStream openEvents(String path, String lastEventId) throws InterruptedException {
    HttpResponse<InputStream> response =
        transport.exchange(
            request(path).header("Last-Event-ID", lastEventId),
            HttpResponse.BodyHandlers.ofInputStream());
    if (response.statusCode() == 200) {
      return response.body();
    }
    try (InputStream body = response.body()) {
      throw refusal(response.statusCode(), new String(body.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw transport.unreachable(e);
    }
  }

  /** Reads the data of a server-sent event. */
  public <T> T readEvent(String data, Class<T> type) {
    return read(transport.parse(200, data), type);
  }

  private HttpRequest.Builder request(String path) {
    return untimed(path).timeout(HttpTransport.TIMEOUT);
  }

  private HttpRequest.Builder untimed(String path) {
    return transport.request("/api/v1" + path).header("Authorization", authorization);
  }

  private JsonObject call(HttpRequest.Builder request) throws InterruptedException {
    return bodyOf(transport.exchange(request, HttpResponse.BodyHandlers.ofString(UTF_8)));
  }

  private JsonObject bodyOf(HttpResponse<String> response) {
    if (response.statusCode() >= 300) {
      throw refusal(response.statusCode(), response.body());
    }
    return transport.parse(response.statusCode(), response.body());
  }

  private <T> T read(JsonObject json, Class<T> type) {
    return checked(() -> ReplyReader.read(json, type));
  }

  private <T> T checked(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (JsonParseException e) {
      throw RefusedException.unavailable(
          "The reply of %s cannot be read: %s. Is it Headway, of the same release as this command?"
              .formatted(url, e.getMessage()),
          e);
    }
  }

  private RefusedException refusal(int status, String body) {
    JsonObject json = transport.parse(status, body);
    if (status != 401) {
      return transport.refusal(status, json);
    }
    return RefusedException.forbidden(
        authorization.startsWith("Basic")
            ? "The user name or the password is wrong."
            : url + " does not accept the token. Get a new one with 'headway login'.");
  }
}
