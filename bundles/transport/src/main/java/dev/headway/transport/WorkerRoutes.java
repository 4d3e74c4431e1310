package dev.headway.transport;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.core.RefusedException;
import dev.headway.core.task.Plan;
import dev.headway.http.Exchange;
import dev.headway.http.HttpFailure;
import dev.headway.http.Reply;
import dev.headway.http.RouteGroup;
import dev.headway.internal.cluster.Leadership;
import dev.headway.internal.cluster.WorkerTokens;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * The server's HTTP routes for workers. A heartbeat that is waiting for its reply does not occupy a
 * thread.
 */
@Component
public final class WorkerRoutes implements RouteGroup {
  private static final int MAX_HEARTBEAT_BYTES = 256 << 20;
  private static final int MAX_OFFERS = 20_000;

  private final WorkerTokens tokens;
  private final Optional<Leadership> leadership;

  private final Cache<String, WireProtocol.JobTypeOffer> offers =
      Caffeine.newBuilder().maximumSize(MAX_OFFERS).build();

  /** The JobTracker in this process, which is present only while this server is the leader. */
  private volatile Optional<InterTrackerProtocol> localTracker = Optional.empty();

  @Activate
  public WorkerRoutes(
      @Reference WorkerTokens tokens,
      @Reference(cardinality = ReferenceCardinality.OPTIONAL) @Nullable Leadership leadership) {
    this.tokens = tokens;
    this.leadership = Optional.ofNullable(leadership);
  }

  @Reference(
      target = "(" + InterTrackerProtocol.LOCAL + ")",
      cardinality = ReferenceCardinality.OPTIONAL,
      policy = ReferencePolicy.DYNAMIC)
  public void setTracker(InterTrackerProtocol started) {
    localTracker = Optional.of(started);
  }

  public void unsetTracker(InterTrackerProtocol stopped) {
    localTracker = Optional.empty();
  }

  @Override
  public Set<String> paths() {
    return Set.of(WireProtocol.ROOT);
  }

  @Override
  public Audience audience() {
    return Audience.WORKERS;
  }

  @Override
  public Reply answer(Exchange exchange) {
    if (!tokens.accepts(WireProtocol.tokenIn(exchange.header("Authorization").orElse(null)))) {
      return failure(
          HttpStatus.UNAUTHORIZED_401,
          "The worker's token is not accepted. Set "
              + WorkerTokens.VARIABLE
              + " to the server's token. That is in the server's conf/worker.token, unless the server has the same variable set.");
    }
    exchange.exemptFromConnectionLimit();
    return localTracker.map(tracker -> serve(exchange, tracker)).orElseGet(this::redirectToLeader);
  }

  /**
   * Answers with the leader's URL. A standby does not forward the request, because that would take
   * a connection for each worker.
   */
  private Reply redirectToLeader() {
    Reply refusal = failure(HttpStatus.SERVICE_UNAVAILABLE_503, "This server is standing by.");
    return leadership
        .flatMap(Leadership::otherLeader)
        .map(url -> refusal.withHeader(WireProtocol.LEADER, url))
        .orElse(refusal);
  }

  private Reply serve(Exchange exchange, InterTrackerProtocol tracker) {
    String path = exchange.path();
    if (path.equals(WireProtocol.HEARTBEAT) && exchange.isPost()) {
      // The future completes on the JobTracker's thread, so the JSON is written later, on another
      // thread.
      return Reply.later(
          tracker
              .heartbeat(read(exchange))
              .handle((reply, failure) -> () -> answer(reply, failure)));
    }
    if (path.equals(WireProtocol.PARCELS) && exchange.isPost()) {
      return Reply.text(
          storeParcel(tracker, exchange.file(Plan.LARGEST_PARCEL, Plan.PARCEL_LIMIT)));
    }
    if (path.startsWith(WireProtocol.ARCHIVES)) {
      return archive(tracker, path.substring(WireProtocol.ARCHIVES.length()));
    }
    return failure(HttpStatus.NOT_FOUND_404, "There is nothing at %s.".formatted(path));
  }

  private static String storeParcel(InterTrackerProtocol tracker, Path zip) {
    try {
      return tracker.storeParcel(zip);
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot store the parcel: " + e.getMessage(), e);
    }
  }

  private Heartbeat read(Exchange exchange) {
    String json = exchange.text(MAX_HEARTBEAT_BYTES, "A heartbeat can be up to 256 MB.");
    WireProtocol.HeartbeatRequest request;
    Heartbeat bare;
    try {
      request = WireProtocol.GSON.fromJson(json, WireProtocol.HeartbeatRequest.class);
      bare = WireProtocol.JobTypeOffer.NONE.into(request.heartbeat());
    } catch (RuntimeException malformed) {
      throw new HttpFailure(
          HttpStatus.BAD_REQUEST_400, "That is not a heartbeat of this release of Headway.");
    }
    WireProtocol.JobTypeOffer offered = request.offer();
    if (offered != null) {
      offers.asMap().putIfAbsent(request.offerHash(), offered);
    }
    return Optional.ofNullable(offers.getIfPresent(String.valueOf(request.offerHash())))
        .orElseThrow(() -> new HttpFailure(WireProtocol.UNKNOWN_OFFER, "Send the job types again."))
        .into(bare);
  }

  private Reply answer(@Nullable HeartbeatReply reply, @Nullable Throwable failure) {
    if (reply != null) {
      return Reply.json(WireProtocol.write(reply));
    }
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return failure(
        HttpStatus.SERVICE_UNAVAILABLE_503, String.valueOf(requireNonNull(cause).getMessage()));
  }

  private Reply archive(InterTrackerProtocol tracker, String hash) {
    try {
      return Reply.of(Reply.ZIP, new Reply.Bytes(tracker.openArchive(hash)));
    } catch (NoSuchFileException e) {
      return failure(HttpStatus.NOT_FOUND_404, "The server has no archive " + hash + ".");
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot read the archive: " + e.getMessage(), e);
    }
  }
}
