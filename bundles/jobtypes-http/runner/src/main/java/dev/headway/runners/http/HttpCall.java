package dev.headway.runners.http;

import dev.headway.runners.JobFailure;
import dev.headway.runners.RequestValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Sends a request, and follows the redirects that are safe to follow. */
record HttpCall(RequestValues request, PrintStream out) {
  private static final int MAX_REDIRECTS = 10;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(30);
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  static String origin(URI url) {
    return url.getScheme() + "://" + url.getRawAuthority();
  }

  static boolean isExpected(RequestValues request, int status) {
    return Stream.of(request.required("expected.status").split(", "))
        .anyMatch(pattern -> String.valueOf(status).matches(pattern.replace('x', '.')));
  }

  /**
   * Java's client would send the headers on to another server, and would turn a POST that is
   * redirected into a GET that seems to succeed.
   */
  HttpResponse<InputStream> send() throws IOException, InterruptedException, JobFailure {
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build();
    URI first = URI.create(request.required("url"));
    String method = request.required("method");
    boolean onlyReads =
        (method.equals("GET") || method.equals("HEAD")) && request.optional("body.file").isEmpty();
    URI url = first;
    for (int redirects = 0; ; redirects++) {
      HttpResponse<InputStream> reply =
          client.send(
              build(url, method, origin(url).equalsIgnoreCase(origin(first))),
              HttpResponse.BodyHandlers.ofInputStream());
      Optional<String> location = reply.headers().firstValue("Location");
      if (!onlyReads
          || location.isEmpty()
          || !REDIRECTS.contains(reply.statusCode())
          || isExpected(request, reply.statusCode())) {
        return reply;
      }
      reply.body().close();
      url = next(url, location.get(), redirects);
      out.println("%d: redirected to %s.".formatted(reply.statusCode(), origin(url)));
    }
  }

  private static URI next(URI url, String location, int redirects) throws JobFailure {
    if (redirects == MAX_REDIRECTS) {
      throw new JobFailure(
          "%s redirects more than %d times.".formatted(origin(url), MAX_REDIRECTS));
    }
    try {
      URI next = (url.getRawPath().isEmpty() ? url.resolve("/") : url).resolve(new URI(location));
      if (next.getHost() != null
          && next.getUserInfo() == null
          && ("https".equalsIgnoreCase(next.getScheme())
              || url.getScheme().equalsIgnoreCase(next.getScheme()))) {
        return next;
      }
    } catch (URISyntaxException e) {
      // The exception below covers a malformed address too.
    }
    throw new JobFailure(
        origin(url) + " redirects to an address that is malformed or less secure.");
  }

  private HttpRequest build(URI url, String method, boolean withHeaders) throws IOException {
    Optional<String> body = request.optional("body.file");
    HttpRequest.Builder builder = HttpRequest.newBuilder(url).header("User-Agent", "Headway");
    if (method.equals("GET") && body.isEmpty()) {
      builder.GET();
    } else {
      builder.method(
          method,
          body.isPresent()
              ? HttpRequest.BodyPublishers.ofFile(Path.of(body.get()))
              : HttpRequest.BodyPublishers.noBody());
    }
    if (withHeaders) {
      request.under("header.").forEach(builder::setHeader);
    }
    return builder.build();
  }
}
