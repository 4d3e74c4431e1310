package dev.headway.web;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Settings;
import dev.headway.http.BodySpool;
import dev.headway.http.HttpFailure;
import dev.headway.http.RequestHandler;
import dev.headway.http.RouteGroup;
import dev.headway.internal.cluster.Leadership;
import dev.headway.internal.cluster.WorkerTokens;
import dev.headway.internal.io.DiskReserve;
import dev.headway.web.forward.Forwarder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Finds the {@link RouteGroup} for a request, or forwards the request to the server that leads. */
final class RequestRouter extends Handler.Abstract {
  /** How long a request that arrives during a failover waits for the new leader. */
  private static final Duration LEADER_TIMEOUT = Duration.ofSeconds(15);

  private static final long RETRY_MILLIS = 100;

  private final Optional<Leadership> leadership;
  private final Optional<Forwarder> forwarder;
  private final RequestHandler userRequests;
  private final RequestHandler workerRequests;
  private final List<RouteGroup> groups = new CopyOnWriteArrayList<>();
  private volatile Optional<LeaderServices> leader = Optional.empty();

  RequestRouter(Settings settings, WorkerTokens tokens, Optional<Leadership> leadership)
      throws IOException {
    this.leadership = leadership;
    this.forwarder =
        leadership.isPresent()
            ? Optional.of(new Forwarder(leadership.get(), tokens))
            : Optional.empty();
    Path spool = settings.state().resolve("uploads");
    this.userRequests =
        new RequestHandler("web-clients", BodySpool.in(spool, DiskReserve.minimumFree(settings)));
    // Workers may use the disk reserve, which exists so that their reports can still be stored.
    this.workerRequests = new RequestHandler("web-workers", BodySpool.in(spool, 0));
    addBean(userRequests);
    addBean(workerRequests);
    add(new HealthRoutes(settings, leadership, () -> leader));
  }

  void add(RouteGroup group) {
    groups.add(group);
  }

  void remove(RouteGroup group) {
    groups.remove(group);
  }

  void startLeading(LeaderServices services) {
    leader = Optional.of(services);
  }

  /** Event streams end, so that their clients reconnect to the next leader. */
  void stopLeading() {
    leader = Optional.empty();
    userRequests.endStreams();
  }

  private Optional<RouteGroup> groupFor(String path) {
    RouteGroup best = null;
    int longest = 0;
    for (RouteGroup group : groups) {
      for (String served : group.paths()) {
        if (served.length() > longest
            && (served.endsWith("/") ? path.startsWith(served) : path.equals(served))) {
          best = group;
          longest = served.length();
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Jetty's threads answer only the monitoring routes, so nothing else can delay those. */
  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    // A client times out only while the server waits for the client, and not while the client waits
    // for the server.
    request.addIdleTimeoutListener(timeout -> false);
    PendingRequest pending = new PendingRequest(request, response, callback);
    RouteGroup group = groupFor(pending.path).orElse(null);
    if (group == null || group.audience() == RouteGroup.Audience.USERS) {
      pending.runOn(userRequests, pending::serveOnLeader);
    } else if (group.audience() == RouteGroup.Audience.MONITORING) {
      userRequests.handle(group, request, response, callback);
    } else {
      RequestHandler handler =
          group.audience() == RouteGroup.Audience.WORKERS ? workerRequests : userRequests;
      pending.runOn(handler, () -> handler.handle(group, request, response, callback));
    }
    return true;
  }

  /** One request, until a route group handles it or it is forwarded to the leader. */
  private final class PendingRequest {
    private final String path;
    private final Request request;
    private final Response response;
    private final Callback callback;
    private final long deadline = System.nanoTime() + LEADER_TIMEOUT.toNanos();

    PendingRequest(Request request, Response response, Callback callback) {
      this.path = requireNonNullElse(request.getHttpURI().getPath(), "/");
      this.request = request;
      this.response = response;
      this.callback = callback;
    }

    void runOn(RequestHandler handler, Runnable step) {
      handler.execute(
          () -> {
            try {
              step.run();
            } catch (RuntimeException | Error e) {
              handler.refuse(e, response, callback);
            }
          });
    }

    void serveOnLeader() {
      // A request is never forwarded twice, because for a moment two servers can each believe that
      // the other is the leader.
      boolean wasForwarded = forwarder.isPresent() && forwarder.get().unwrap(request);
      if (leader.isPresent()) {
        RouteGroup group =
            groupFor(path)
                .orElseThrow(
                    () ->
                        new HttpFailure(
                            HttpStatus.NOT_FOUND_404, "There is nothing at %s.".formatted(path)));
        userRequests.handle(group, request, response, callback);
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
                        userRequests.refuse(fault, response, callback);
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
          .schedule(() -> runOn(userRequests, this::tryAgain), RETRY_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void tryAgain() {
      if (System.nanoTime() - deadline >= 0 || leadership.filter(Leadership::isStoreUp).isEmpty()) {
        throw new HttpFailure(
            HttpStatus.SERVICE_UNAVAILABLE_503,
            "No leading server can be reached at present, so nothing was done. Try again soon.");
      }
      serveOnLeader();
    }
  }
}
