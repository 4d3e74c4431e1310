package dev.headway.http;

import com.google.gson.JsonObject;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpStatus;

/**
 * A response.
 *
 * @param type the media type of the body
 */
public record Reply(
    int status, String type, Body body, Map<String, String> headers, List<HttpCookie> cookies) {
  public static final String PLAIN = "text/plain;charset=utf-8";
  public static final String ZIP = "application/zip";

  /** The body of a response. */
  public sealed interface Body {}

  /** Text, which is sent as UTF-8. */
  public record Text(String text) implements Body {}

  /** A stream, which is closed once it has been sent. */
  public record Bytes(InputStream content) implements Body {}

  /** Server-sent events. */
  public record Events(EventStream.Source source) implements Body {}

  /**
   * A deferred reply. When the stage completes, its supplier is called on one of the request
   * handler's threads.
   */
  public record Later(CompletionStage<Supplier<Reply>> reply) implements Body {}

  public static Reply later(CompletionStage<Supplier<Reply>> reply) {
    return of(PLAIN, new Later(reply));
  }

  public static Reply json(String json) {
    return of("application/json", new Text(json));
  }

  public static Reply error(int status, String message) {
    JsonObject error = new JsonObject();
    error.addProperty("error", message);
    return json(error.toString()).withStatus(status);
  }

  public static Reply html(String html) {
    return of("text/html;charset=utf-8", new Text(html));
  }

  public static Reply text(String text) {
    return of(PLAIN, new Text(text));
  }

  /** Returns a download for the client to save. The file name must need no quoting. */
  public static Reply file(String type, String name, InputStream content) {
    return of(type, new Bytes(content))
        .withHeader("Content-Disposition", "attachment; filename=\"" + name + "\"");
  }

  public static Reply events(EventStream.Source source) {
    // The header keeps a proxy such as nginx from buffering the events.
    return of("text/event-stream", new Events(source)).withHeader("X-Accel-Buffering", "no");
  }

  public static Reply redirect(String location) {
    return text("").withStatus(HttpStatus.FOUND_302).withHeader("Location", location);
  }

  public static Reply of(String type, Body body) {
    return new Reply(HttpStatus.OK_200, type, body, Map.of(), List.of());
  }

  public Reply withStatus(int code) {
    return new Reply(code, type, body, headers, cookies);
  }

  public Reply withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Reply(status, type, body, more, cookies);
  }

  /** Sets a cookie that neither scripts nor requests from other sites can use. */
  public Reply withCookie(String name, String value) {
    return with(cookie(name, value));
  }

  /**
   * Sets a cookie that scripts cannot use, but that a browser sends when another site has
   * redirected it here.
   */
  public Reply withLaxCookie(String name, String value, String path, Duration lifetime) {
    return with(
        cookie(name, value)
            .path(path)
            .sameSite(HttpCookie.SameSite.LAX)
            .maxAge(lifetime.toSeconds()));
  }

  public Reply withoutCookie(String name) {
    return with(cookie(name, "").maxAge(0));
  }

  private static HttpCookie.Builder cookie(String name, String value) {
    return HttpCookie.build(name, value)
        .path("/")
        .httpOnly(true)
        .sameSite(HttpCookie.SameSite.STRICT);
  }

  private Reply with(HttpCookie.Builder cookie) {
    return new Reply(
        status,
        type,
        body,
        headers,
        Stream.concat(cookies.stream(), Stream.of(cookie.build())).toList());
  }
}
