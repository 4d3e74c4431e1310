package dev.headway.web.forward;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.http.Exchange;
import dev.headway.http.HttpClients;
import dev.headway.http.HttpFailure;
import dev.headway.internal.cluster.Leadership;
import dev.headway.internal.cluster.WorkerTokens;
import dev.headway.internal.io.TrustedCertificates;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Forwards a client's request from a standby to the leader, and relays the reply. It aborts as soon
 * as the leader changes, because a frozen leader would never answer.
 */
public final class Forwarder {
  private static final String TOKEN = "Headway-Server-Token";
  private static final String ADDRESS = "Headway-Client-Address";
  private static final String HOST = "Headway-Client-Host";
  private static final long POLL_MILLIS = 250;

  /**
   * The headers that are not forwarded: those that describe one connection, and those that the
   * sender sets itself.
   */
  private static final Pattern NOT_FORWARDED =
      Pattern.compile(
          "(?i)connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings|host|content-length|expect|date|headway-.*");

  private final Leadership leadership;
  private final WorkerTokens tokens;
  private final HttpClient client;

  public Forwarder(Leadership leadership, WorkerTokens tokens) throws IOException {
    this.leadership = leadership;
    this.tokens = tokens;
    this.client = HttpClients.create();
  }

  /**
   * Returns whether the request claims to be forwarded by a standby. If its token is valid, the
   * original client's address and host are recorded on the request.
   */
  public boolean unwrap(Request request) {
    String token = request.getHeaders().get(TOKEN);
    if (token != null && tokens.accepts(token)) {
      request.setAttribute(Exchange.CLIENT_ADDRESS, request.getHeaders().get(ADDRESS));
      request.setAttribute(Exchange.CLIENT_HOST, request.getHeaders().get(HOST));
    }
    return token != null;
  }

  /**
   * Forwards a request. The result is true once the leader's reply is being relayed, and false if
   * nothing was sent, so that the request can be retried. Otherwise it fails with an {@link
   * HttpFailure}.
   */
  public CompletableFuture<Boolean> forward(Request request, Response response, Callback callback) {
    Optional<String> leader = leadership.otherLeader();
    if (leader.isEmpty()) {
      return CompletableFuture.completedFuture(false);
    }
    CompletableFuture<HttpResponse<Flow.Publisher<List<ByteBuffer>>>> sent =
        client.sendAsync(copy(request, leader.get()), HttpResponse.BodyHandlers.ofPublisher());
    ResponseRelay relay = new ResponseRelay(response, callback);
    CompletableFuture<Boolean> result = new CompletableFuture<>();
    var unused =
        sent.whenComplete(
            (reply, fault) -> {
              if (reply != null) {
                copyHeaders(reply, response);
                result.complete(true);
                reply.body().subscribe(relay);
              } else if (wasNotSent(fault)) {
                result.complete(false);
              } else {
                result.completeExceptionally(explain(fault));
              }
            });
    watch(
        request.getComponents().getScheduler(),
        leader,
        () -> sent.isCompletedExceptionally() || relay.isOver(),
        () -> {
          if (!sent.cancel(true)) {
            relay.abort();
          }
        });
    return result;
  }

  private void watch(
      Scheduler scheduler, Optional<String> leader, BooleanSupplier isOver, Runnable abort) {
    scheduler.schedule(
        () -> {
          if (isOver.getAsBoolean()) {
            return;
          }
          if (leadership.otherLeader().equals(leader)) {
            watch(scheduler, leader, isOver, abort);
          } else {
            abort.run();
          }
        },
        POLL_MILLIS,
        TimeUnit.MILLISECONDS);
  }

  private static boolean wasNotSent(Throwable fault) {
    return fault.getCause() instanceof ConnectException
        || fault.getCause() instanceof HttpConnectTimeoutException;
  }

  private static HttpFailure explain(Throwable fault) {
    return new HttpFailure(
        HttpStatus.SERVICE_UNAVAILABLE_503,
        fault.getCause() instanceof SSLHandshakeException
            ? "This standby does not trust the leader's certificate. "
                + TrustedCertificates.explain(fault.getCause())
            : "The leader did not answer, so the request may or may not have taken effect.");
  }

  private HttpRequest copy(Request request, String leader) {
    HttpRequest.BodyPublisher stream =
        HttpRequest.BodyPublishers.fromPublisher(new ForwardedBody(request));
    HttpRequest.BodyPublisher body =
        request.getLength() > 0
            ? HttpRequest.BodyPublishers.fromPublisher(stream, request.getLength())
            : request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING)
                ? stream
                : HttpRequest.BodyPublishers.noBody();
    try {
      // Clients send brackets, quotes and braces in a query unescaped, which java.net.URI does not
      // allow.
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
          .filter(field -> !NOT_FORWARDED.matcher(field.getName()).matches())
          .forEach(field -> copy.header(field.getName(), field.getValue()));
      return copy.build();
    } catch (IllegalArgumentException e) {
      throw new HttpFailure(
          HttpStatus.BAD_REQUEST_400, "The request's URL or one of its headers is malformed.");
    }
  }

  private static void copyHeaders(HttpResponse<?> reply, Response response) {
    response.setStatus(reply.statusCode());
    reply
        .headers()
        .map()
        .forEach(
            (name, values) ->
                values.stream()
                    .filter(any -> !NOT_FORWARDED.matcher(name).matches())
                    .forEach(value -> response.getHeaders().add(name, value)));
  }
}
