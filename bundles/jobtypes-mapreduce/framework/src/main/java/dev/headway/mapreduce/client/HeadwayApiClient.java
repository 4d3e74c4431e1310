package dev.headway.mapreduce.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.headway.mapreduce.HttpConnections;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client for Headway's {@code /api/v1}. */
final class HeadwayApiClient {
  private static final Logger LOG = LoggerFactory.getLogger(HeadwayApiClient.class);
  private static final long MAX_OUTAGE_NANOS = TimeUnit.MINUTES.toNanos(10);
  private static final int READ_TIMEOUT_MILLIS = 120_000;

  /** Thrown for an HTTP error status, or when there is no token to send. */
  static final class HttpErrorException extends IOException {
    private static final long serialVersionUID = 1;

    final int status;

    HttpErrorException(int status, String message) {
      super(message);
      this.status = status;
    }
  }

  private final String url;
  private volatile boolean hasAnswered;

  HeadwayApiClient(String url) {
    this.url = url.replaceFirst("/+$", "");
  }

  /**
   * Gets a resource, or returns empty if it does not exist. If the server has answered before, this
   * retries while the server is unavailable, so that the client survives a server restart.
   */
  Optional<JsonObject> find(String path) throws IOException, InterruptedException {
    long start = System.nanoTime();
    for (int tries = 0; ; tries++) {
      try {
        return Optional.of(readResponse(open(path)));
      } catch (IOException e) {
        int status =
            e instanceof HttpErrorException
                ? ((HttpErrorException) e).status
                : HttpURLConnection.HTTP_UNAVAILABLE;
        if (status == HttpURLConnection.HTTP_NOT_FOUND) {
          return Optional.empty();
        }
        if (status != HttpURLConnection.HTTP_UNAVAILABLE
            || !hasAnswered
            || System.nanoTime() - start > MAX_OUTAGE_NANOS) {
          throw e;
        }
        if (tries == 0) {
          LOG.warn(
              "The server is unavailable. The job keeps running, and the client will retry. {}",
              e.getMessage());
        }
        Thread.sleep(500);
      }
    }
  }

  JsonObject get(String path) throws IOException, InterruptedException {
    return find(path).orElseThrow(() -> new IOException(url + " has nothing at " + path + "."));
  }

  /** Returns the items of all the pages of a list. */
  List<JsonObject> list(String path) throws IOException, InterruptedException {
    List<JsonObject> items = new ArrayList<>();
    for (String after = ""; ; ) {
      JsonObject page = get(path + (path.contains("?") ? "&" : "?") + "limit=1000" + after);
      page.getAsJsonArray("items").forEach(item -> items.add(item.getAsJsonObject()));
      if (!page.has("next")) {
        return items;
      }
      after = "&after=" + URLEncoder.encode(page.get("next").getAsString(), "UTF-8");
    }
  }

  JsonObject post(String path, Map<String, ?> body) throws IOException {
    byte[] json = new Gson().toJson(body).getBytes(UTF_8);
    return post(path, new ByteArrayInputStream(json), json.length);
  }

  JsonObject post(String path, InputStream body, long length) throws IOException {
    HttpURLConnection connection = open(path);
    connection.setDoOutput(true);
    connection.setFixedLengthStreamingMode(length);
    connection.setRequestProperty("Content-Type", "application/octet-stream");
    try (OutputStream out = connection.getOutputStream()) {
      IOUtils.copy(body, out);
    } catch (IOException e) {
      throw unreachable(e);
    }
    return readResponse(connection);
  }

  private HttpURLConnection open(String path) throws IOException {
    String token = System.getenv().getOrDefault("HEADWAY_TOKEN", "").trim();
    if (token.isEmpty()) {
      throw new HttpErrorException(
          HttpURLConnection.HTTP_UNAUTHORIZED,
          "Set HEADWAY_TOKEN to an API token. 'headway tokens --issue NAME' creates one.");
    }
    HttpURLConnection connection = HttpConnections.open(url + "/api/v1" + path, token);
    connection.setReadTimeout(READ_TIMEOUT_MILLIS);
    return connection;
  }

  private JsonObject readResponse(HttpURLConnection connection) throws IOException {
    int status;
    JsonObject json;
    try {
      status = connection.getResponseCode();
      try (InputStream body =
          status < HttpURLConnection.HTTP_BAD_REQUEST
              ? connection.getInputStream()
              : connection.getErrorStream()) {
        String text = body == null ? "" : IOUtils.toString(body, UTF_8);
        json = text.isEmpty() ? new JsonObject() : new Gson().fromJson(text, JsonObject.class);
      }
    } catch (IOException | JsonParseException e) {
      throw unreachable(e);
    }
    hasAnswered = true;
    if (status >= HttpURLConnection.HTTP_MULT_CHOICE) {
      throw new HttpErrorException(
          status,
          json.has("error") ? json.get("error").getAsString() : url + " answered " + status + ".");
    }
    return json;
  }

  private IOException unreachable(Exception cause) {
    return new IOException(
        "No Headway answers at "
            + url
            + " ("
            + cause.getMessage()
            + "). HEADWAY_URL names the server.");
  }
}
