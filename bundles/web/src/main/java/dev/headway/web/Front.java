package dev.headway.web;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.core.cluster.Leadership;
import dev.headway.core.cluster.WorkerTokens;
import dev.headway.core.worker.LocalWorker;
import dev.headway.web.console.Assets;
import dev.headway.web.http.CallHandler;
import dev.headway.web.http.Failure;
import dev.headway.web.http.Spool;
import dev.headway.web.transport.Forwarder;
import dev.headway.web.transport.OutputRoute;
import dev.headway.web.transport.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpHeader;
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
  private final CallHandler workerCalls;
  final Connections connections = new Connections();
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
    Path spool = settings.state().resolve("uploads");
    this.calls = new CallHandler("web-clients", Spool.in(spool, settings.diskReserve()));
    // The reserve is there so that what workers report can still be stored.
    this.workerCalls = new CallHandler("web-workers", Spool.in(spool, 0));
    addBean(calls);
    addBean(workerCalls);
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

  /** Jetty's threads answer only the health routes, so nothing else can keep those waiting. */
  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    // A client is timed out when it is waited for, and not while it waits for the server.
    request.addIdleTimeoutListener(timeout -> false);
    String path = requireNonNullElse(request.getHttpURI().getPath(), "/");
    Call call = new Call(path, request, response, callback);
    if (Health.PATHS.contains(path)) {
      calls.handle(health, request, response, callback);
    } else if (path.startsWith(Assets.ROOT)) {
      call.on(calls, () -> calls.handle(new Assets(), request, response, callback));
    } else if (OutputRoute.isFor(path)) {
      call.on(
          workerCalls,
          () -> workerCalls.handle(new OutputRoute(worker), request, response, callback));
    } else if (path.startsWith(Wire.ROOT)) {
      call.on(workerCalls, call::serveWorker);
    } else {
      call.on(calls, call::serveClient);
    }
    return true;
  }

  /** A request on its way to whoever answers it. */
  private final class Call {
    private final String path;
    private final Request request;
    private final Response response;
    private final Callback callback;
    private final long deadline = System.nanoTime() + PATIENCE.toNanos();

    Call(String path, Request request, Response response, Callback callback) {
      this.path = path;
      this.request = request;
      this.response = response;
      this.callback = callback;
    }

    void on(CallHandler handler, Runnable step) {
      handler.execute(
          () -> {
            try {
              step.run();
            } catch (RuntimeException | Error e) {
              handler.refuse(health, e, response, callback);
            }
          });
    }

    /** A standby names the leader instead of holding a connection for each worker. */
    void serveWorker() {
      if (!tokens.accepts(Wire.tokenIn(request.getHeaders().get(HttpHeader.AUTHORIZATION)))) {
        throw new Failure(
            HttpStatus.UNAUTHORIZED_401,
            "The worker's token is not accepted. Set "
                + WorkerTokens.VARIABLE
                + " to the server's, which is in its conf/worker.token unless that variable gave it one.");
      }
      connections.exempt(request);
      Optional<Desk> open = desk;
      if (open.isPresent()) {
        workerCalls.handle(open.get().workers, request, response, callback);
      } else {
        leadership
            .flatMap(Leadership::otherLeader)
            .ifPresent(url -> response.getHeaders().put(Wire.LEADER, url));
        throw new Failure(HttpStatus.SERVICE_UNAVAILABLE_503, "This server is standing by.");
      }
    }

    void serveClient() {
      // Never forwarded twice: two servers can each take the other for the leader, for a moment.
      boolean wasForwarded = forwarder.isPresent() && forwarder.get().unwrap(request);
      Optional<Desk> open = desk;
      if (open.isPresent()) {
        calls.handle(open.get().apiFor(path), request, response, callback);
      } else if (wasForwarded || forwarder.isEmpty()) {
        awaitLeader();
      } else {
        var unused =
            forwarder
                .get()
                .forward(request, response, callback)
                .whenComplete(
                    (isRelayed, fault) -> {
                      if (fault != null) {
                        calls.refuse(health, fault, response, callback);
                      } else if (!isRelayed) {
                        awaitLeader();
                      }
                    });
      }
    }

    private void awaitLeader() {
      request
          .getComponents()
          .getScheduler()
          .schedule(() -> on(calls, this::tryAgain), PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void tryAgain() {
      if (System.nanoTime() - deadline >= 0 || leadership.filter(Leadership::isStoreUp).isEmpty()) {
        throw new Failure(
            HttpStatus.SERVICE_UNAVAILABLE_503,
            "No server can be reached that leads at present, so nothing was done. Try again soon.");
      }
      serveClient();
    }
  }
}
