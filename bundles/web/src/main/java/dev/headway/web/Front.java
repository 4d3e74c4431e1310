package dev.headway.web;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.cluster.Leadership;
import dev.headway.core.cluster.WorkerTokens;
import dev.headway.core.worker.LocalWorker;
import dev.headway.web.console.Assets;
import dev.headway.web.http.CallHandler;
import dev.headway.web.http.Failure;
import dev.headway.web.transport.Forwarder;
import dev.headway.web.transport.OutputRoute;
import dev.headway.web.transport.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Decides who answers a request: this server, or the one that leads. */
final class Front extends Handler.Abstract {
  /** A client that comes during a failover waits for it. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private static final long PAUSE_MILLIS = 100;

  private final WorkerTokens tokens;
  private final Optional<Leadership> leadership;
  private final Optional<Forwarder> forwarder;
  private final CallHandler calls;
  private final Health health;
  private volatile Optional<Desk> desk = Optional.empty();
  volatile Optional<LocalWorker> worker = Optional.empty();

  Front(Settings settings, WorkerTokens tokens, Optional<Leadership> leadership)
      throws IOException {
    this.tokens = tokens;
    this.leadership = leadership;
    this.forwarder =
        leadership.isPresent()
            ? Optional.of(new Forwarder(leadership.get(), tokens))
            : Optional.empty();
    this.calls = new CallHandler(settings.state().resolve("uploads"));
    this.health = new Health(settings, leadership, () -> desk);
  }

  void open(Desk opened) {
    desk = Optional.of(opened);
  }

  /** Streams end, so that their clients go to the next leader. */
  void close() {
    desk = Optional.empty();
    calls.endStreams();
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    String path = requireNonNullElse(request.getHttpURI().getPath(), "/");
    try {
      if (Health.PATHS.contains(path)) {
        calls.handle(health, request, response, callback);
      } else if (path.startsWith(Assets.ROOT)) {
        calls.handle(new Assets(), request, response, callback);
      } else if (OutputRoute.isFor(request)) {
        OutputRoute.handle(worker, request, response, callback);
      } else if (path.startsWith(Wire.ROOT)) {
        serveWorker(request, response, callback);
      } else {
        serveClient(path, request, response, callback);
      }
    } catch (Failure failure) {
      calls.send(
          health.failure(failure.status(), String.valueOf(failure.getMessage())),
          response,
          callback);
    } catch (RefusedException refusal) {
      calls.send(
          health.failure(Failure.statusOf(refusal), String.valueOf(refusal.getMessage())),
          response,
          callback);
    }
    return true;
  }

  /** A standby names the leader instead of holding a connection for each worker. */
  private void serveWorker(Request request, Response response, Callback callback)
      throws IOException {
    if (!tokens.accepts(Wire.tokenOf(request))) {
      throw new Failure(
          HttpStatus.UNAUTHORIZED_401,
          "The worker's token is not accepted. Set "
              + WorkerTokens.VARIABLE
              + " to the server's, which is in its conf/worker.token unless that variable gave it one.");
    }
    Optional<Desk> open = desk;
    if (open.isPresent()) {
      open.get().workers.handle(request, response, callback);
    } else {
      leadership
          .flatMap(Leadership::otherLeader)
          .ifPresent(url -> response.getHeaders().put(Wire.LEADER, url));
      throw new Failure(HttpStatus.SERVICE_UNAVAILABLE_503, "This server is standing by.");
    }
  }

  private void serveClient(String path, Request request, Response response, Callback callback)
      throws IOException, InterruptedException {
    // Never forwarded twice: two servers can each take the other for the leader, for a moment.
    boolean wasForwarded = forwarder.isPresent() && forwarder.get().unwrap(request);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    do {
      Optional<Desk> open = desk;
      if (open.isPresent()) {
        calls.handle(open.get().apiFor(path), request, response, callback);
        return;
      }
      if (!wasForwarded
          && forwarder.isPresent()
          && forwarder.get().forward(request, response, callback, calls::onOwnThread)) {
        return;
      }
      Thread.sleep(PAUSE_MILLIS);
    } while (System.nanoTime() - deadline < 0
        && leadership.filter(Leadership::isStoreUp).isPresent());
    throw new Failure(
        HttpStatus.SERVICE_UNAVAILABLE_503,
        "No server can be reached that leads at present, so nothing was done. Try again soon.");
  }
}
