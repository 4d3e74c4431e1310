package dev.headway.web.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.task.Plan;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.core.worker.InterTrackerProtocol;
import dev.headway.web.http.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * The JobTracker's end of the wire, for a caller whose token has been checked. A heartbeat that is
 * held holds no thread.
 */
public final class WorkerRoutes {
  private static final int LONGEST_HEARTBEAT = 256 << 20;
  private static final int MOST_OFFERS = 20_000;

  private final InterTrackerProtocol tracker;
  private final Path uploads;
  private final Map<String, Wire.Offer> offers = new ConcurrentHashMap<>();

  public WorkerRoutes(InterTrackerProtocol tracker, Path uploads) {
    this.uploads = uploads;
    this.tracker = tracker;
  }

  public void handle(Request request, Response response, Callback callback) throws IOException {
    String path = request.getHttpURI().getPath();
    if (path.equals(Wire.HEARTBEAT) && request.getMethod().equals("POST")) {
      // The JobTracker's own thread completes it, and must not spend its time writing JSON.
      var unused =
          tracker
              .heartbeat(read(request))
              .whenCompleteAsync(
                  (reply, fault) -> answer(reply, fault, response, callback),
                  request.getComponents().getExecutor());
    } else if (path.equals(Wire.PARCELS) && request.getMethod().equals("POST")) {
      Content.Sink.write(response, true, storeParcel(request), callback);
    } else if (path.startsWith(Wire.ARCHIVES)) {
      sendArchive(path.substring(Wire.ARCHIVES.length()), response, callback);
    } else {
      throw new Failure(HttpStatus.NOT_FOUND_404, "There is nothing at %s.".formatted(path));
    }
  }

  private String storeParcel(Request request) throws IOException {
    if (request.getLength() < 0 || request.getLength() > Plan.LARGEST_PARCEL) {
      throw new Failure(HttpStatus.PAYLOAD_TOO_LARGE_413, Plan.PARCEL_LIMIT);
    }
    Path zip = Files.createDirectories(uploads).resolve("parcel-" + UUID.randomUUID());
    try {
      Files.copy(Content.Source.asInputStream(request), zip);
      return tracker.storeParcel(zip);
    } finally {
      Files.deleteIfExists(zip);
    }
  }

  private Heartbeat read(Request request) throws IOException {
    if (request.getLength() < 0 || request.getLength() > LONGEST_HEARTBEAT) {
      throw new Failure(
          HttpStatus.PAYLOAD_TOO_LARGE_413,
          "A heartbeat must give its length, which can be up to 256 MB.");
    }
    String json = new String(Content.Source.asInputStream(request).readAllBytes(), UTF_8);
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

  private static void answer(
      @Nullable HeartbeatReply reply,
      @Nullable Throwable fault,
      Response response,
      Callback callback) {
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
    response.setStatus(reply != null ? HttpStatus.OK_200 : HttpStatus.SERVICE_UNAVAILABLE_503);
    Throwable cause = fault instanceof CompletionException ? fault.getCause() : fault;
    Content.Sink.write(
        response,
        true,
        reply != null
            ? Wire.write(reply)
            : Wire.GSON.toJson(Map.of("error", String.valueOf(requireNonNull(cause).getMessage()))),
        callback);
  }

  private void sendArchive(String hash, Response response, Callback callback) {
    try (InputStream archive = tracker.openArchive(hash)) {
      archive.transferTo(Content.Sink.asOutputStream(response));
      callback.succeeded();
    } catch (NoSuchFileException e) {
      throw new Failure(HttpStatus.NOT_FOUND_404, "The server has no archive " + hash + ".");
    } catch (IOException | RefusedException e) {
      callback.failed(new EofException(e));
    }
  }
}
