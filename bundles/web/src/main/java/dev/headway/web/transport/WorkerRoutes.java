package dev.headway.web.transport;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.task.Plan;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.core.worker.InterTrackerProtocol;
import dev.headway.web.http.Api;
import dev.headway.web.http.Exchange;
import dev.headway.web.http.Failure;
import dev.headway.web.http.Reply;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * The JobTracker's end of the wire, for a caller whose token has been checked. A heartbeat that is
 * held holds no thread.
 */
public final class WorkerRoutes implements Api {
  private static final int LONGEST_HEARTBEAT = 256 << 20;
  private static final int MOST_OFFERS = 20_000;

  private final InterTrackerProtocol tracker;

  private final Map<String, Wire.Offer> offers = new ConcurrentHashMap<>();

  public WorkerRoutes(InterTrackerProtocol tracker) {
    this.tracker = tracker;
  }

  @Override
  public Reply answer(Exchange exchange) {
    String path = exchange.path();
    if (path.equals(Wire.HEARTBEAT) && exchange.isPost()) {
      // The JobTracker's own thread completes it, and must not spend its time writing JSON.
      return Reply.later(
          tracker.heartbeat(read(exchange)).handle((reply, fault) -> () -> answer(reply, fault)));
    }
    if (path.equals(Wire.PARCELS) && exchange.isPost()) {
      return Reply.text(storeParcel(exchange.file(Plan.LARGEST_PARCEL, Plan.PARCEL_LIMIT)));
    }
    if (path.startsWith(Wire.ARCHIVES)) {
      return archive(path.substring(Wire.ARCHIVES.length()));
    }
    return failure(HttpStatus.NOT_FOUND_404, "There is nothing at %s.".formatted(path));
  }

  private String storeParcel(Path zip) {
    try {
      return tracker.storeParcel(zip);
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot store the parcel: " + e.getMessage(), e);
    }
  }

  private Heartbeat read(Exchange exchange) {
    String json = exchange.text(LONGEST_HEARTBEAT, "A heartbeat can be up to 256 MB.");
    Wire.Beat beat;
    Heartbeat bare;
    try {
      beat = Wire.GSON.fromJson(json, Wire.Beat.class);
      bare = Wire.Offer.NONE.into(beat.heartbeat());
    } catch (RuntimeException malformed) {
      throw new Failure(
          HttpStatus.BAD_REQUEST_400, "That is not a heartbeat of this release of Headway.");
    }
    Wire.Offer given = beat.offer();
    if (given != null) {
      if (offers.size() > MOST_OFFERS) {
        offers.clear();
      }
      offers.putIfAbsent(beat.offerHash(), given);
    }
    return Optional.ofNullable(offers.get(String.valueOf(beat.offerHash())))
        .orElseThrow(() -> new Failure(Wire.UNKNOWN_OFFER, "Send the job types again."))
        .into(bare);
  }

  private Reply answer(@Nullable HeartbeatReply reply, @Nullable Throwable fault) {
    if (reply != null) {
      return Reply.json(Wire.write(reply));
    }
    Throwable cause = fault instanceof CompletionException ? fault.getCause() : fault;
    return failure(
        HttpStatus.SERVICE_UNAVAILABLE_503, String.valueOf(requireNonNull(cause).getMessage()));
  }

  private Reply archive(String hash) {
    try {
      return Reply.of(Reply.ZIP, new Reply.Bytes(tracker.openArchive(hash)));
    } catch (NoSuchFileException e) {
      return failure(HttpStatus.NOT_FOUND_404, "The server has no archive " + hash + ".");
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot read the archive: " + e.getMessage(), e);
    }
  }

  @Override
  public Reply failure(int status, String message) {
    return Reply.json(Wire.GSON.toJson(Map.of("error", message))).withStatus(status);
  }
}
