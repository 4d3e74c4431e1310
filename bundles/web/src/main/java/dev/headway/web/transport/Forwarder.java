package dev.headway.web.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Certificates;
import dev.headway.core.cluster.Leadership;
import dev.headway.core.cluster.WorkerTokens;
import dev.headway.web.http.Exchange;
import dev.headway.web.http.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.io.IOUtils;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Passes a client's request from a standby to the leader, and the reply back. It lets go as soon as
 * the lease changes hands, since a leader that has frozen would never answer.
 */
public final class Forwarder {
  private static final String TOKEN = "Headway-Server-Token";
  private static final String ADDRESS = "Headway-Client-Address";
  private static final String HOST = "Headway-Client-Host";
  private static final long LOOK_MILLIS = 250;

  /** They describe one connection, or are the sender's own to set. */
  private static final Pattern NOT_PASSED_ON =
      Pattern.compile(
          "(?i)connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings|host|content-length|expect|date|headway-.*");

  private final Leadership leadership;
  private final WorkerTokens tokens;
  private final HttpClient client;

  public Forwarder(Leadership leadership, WorkerTokens tokens) throws IOException {
    this.leadership = leadership;
    this.tokens = tokens;
    this.client = TrackerClient.newClient();
  }

  /** If a standby has sent the request, makes it count as its client's, and returns true. */
  public boolean unwrap(Request request) {
    String token = request.getHeaders().get(TOKEN);
    if (token != null && tokens.accepts(token)) {
      request.setAttribute(Exchange.CLIENT_ADDRESS, request.getHeaders().get(ADDRESS));
      request.setAttribute(Exchange.CLIENT_HOST, request.getHeaders().get(HOST));
    }
    return token != null;
  }

  /** False if nothing was sent, so that it can be tried again. */
  public boolean forward(Request request, Response response, Callback callback, Executor streams)
      throws InterruptedException {
    Optional<String> leader = leadership.otherLeader();
    if (leader.isEmpty()) {
      return false;
    }
    BooleanSupplier stillLeads = () -> leadership.otherLeader().equals(leader);
    CompletableFuture<HttpResponse<InputStream>> sent =
        client.sendAsync(copy(request, leader.get()), HttpResponse.BodyHandlers.ofInputStream());
    try {
      while (stillLeads.getAsBoolean() || sent.isDone()) {
        try {
          relay(
              sent.get(LOOK_MILLIS, TimeUnit.MILLISECONDS),
              response,
              callback,
              streams,
              stillLeads);
          return true;
        } catch (TimeoutException notYet) {
          // Looked at again above.
        }
      }
      sent.cancel(true);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof ConnectException
          || e.getCause() instanceof HttpConnectTimeoutException) {
        return false;
      }
      if (e.getCause() instanceof SSLHandshakeException) {
        throw new Failure(
            HttpStatus.SERVICE_UNAVAILABLE_503,
            "This standby does not trust the leader's certificate. Name its PEM file in "
                + Certificates.VARIABLE
                + ".");
      }
    }
    throw new Failure(
        HttpStatus.SERVICE_UNAVAILABLE_503,
        "The leader did not answer, so the request may or may not have taken effect.");
  }

  private HttpRequest copy(Request request, String leader) {
    HttpRequest.BodyPublisher stream =
        HttpRequest.BodyPublishers.ofInputStream(() -> Content.Source.asInputStream(request));
    HttpRequest.BodyPublisher body =
        request.getLength() > 0
            ? HttpRequest.BodyPublishers.fromPublisher(stream, request.getLength())
            : request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING)
                ? stream
                : HttpRequest.BodyPublishers.noBody();
    try {
      // Clients leave brackets, quotes and braces in a query as they are, which a URI may not.
      String target =
          Pattern.compile("[^\\w.~%!$&'()*+,;=:@/?-]")
              .matcher(request.getHttpURI().getPathQuery())
              .replaceAll(odd -> URLEncoder.encode(odd.group(), UTF_8));
      HttpRequest.Builder copy =
          HttpRequest.newBuilder(URI.create(leader + target))
              .method(request.getMethod(), body)
              .header(TOKEN, tokens.own())
              .header(ADDRESS, Request.getRemoteAddr(request))
              .header(HOST, requireNonNullElse(request.getHeaders().get(HttpHeader.HOST), ""));
      request.getHeaders().stream()
          .filter(field -> !NOT_PASSED_ON.matcher(field.getName()).matches())
          .forEach(field -> copy.header(field.getName(), field.getValue()));
      return copy.build();
    } catch (IllegalArgumentException e) {
      throw new Failure(
          HttpStatus.BAD_REQUEST_400, "The request's URL or one of its headers is malformed.");
    }
  }

  private static void relay(
      HttpResponse<InputStream> reply,
      Response response,
      Callback callback,
      Executor streams,
      BooleanSupplier stillLeads) {
    response.setStatus(reply.statusCode());
    reply
        .headers()
        .map()
        .forEach(
            (name, values) ->
                values.stream()
                    .filter(any -> !NOT_PASSED_ON.matcher(name).matches())
                    .forEach(value -> response.getHeaders().add(name, value)));
    AtomicBoolean isOver = new AtomicBoolean();
    Runnable copying =
        () -> {
          try (InputStream body = reply.body()) {
            body.transferTo(Content.Sink.asOutputStream(response));
            callback.succeeded();
          } catch (IOException e) {
            callback.failed(new EofException(e));
          } finally {
            isOver.set(true);
          }
        };
    watch(reply.body(), isOver, stillLeads);
    try {
      (reply
                  .headers()
                  .firstValue("Content-Type")
                  .filter(type -> type.startsWith("text/event-stream"))
                  .isPresent()
              ? streams
              : (Executor) Runnable::run)
          .execute(copying);
    } catch (RejectedExecutionException e) {
      isOver.set(true);
      IOUtils.closeQuietly(reply.body());
      callback.failed(new EofException(e));
    }
  }

  private static void watch(InputStream body, AtomicBoolean isOver, BooleanSupplier stillLeads) {
    CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run)
        .execute(
            () -> {
              if (!stillLeads.getAsBoolean()) {
                IOUtils.closeQuietly(body);
              } else if (!isOver.get()) {
                watch(body, isOver, stillLeads);
              }
            });
  }
}
