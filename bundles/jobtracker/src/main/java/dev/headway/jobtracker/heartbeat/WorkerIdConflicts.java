package dev.headway.jobtracker.heartbeat;

import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.WorkerIdentity;
import dev.headway.jobtracker.worker.WorkerEvents;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ensures that each worker id is held by only one place (a worker's folder during one boot). A
 * worker that reports from a new place has been rebooted or moved, or is a copy of the original's
 * whole disk. It is treated as a copy if the current holder still sends heartbeats.
 */
final class WorkerIdConflicts {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerIdConflicts.class);
  private static final long ROUND_MILLIS = InterTrackerProtocol.MAX_POLL.toMillis();

  /**
   * How many poll periods a new place waits before it gets the id: long enough for the holder to
   * reconnect to a JobTracker that has just started. The wait is counted in rounds, so that a
   * freeze of the JobTracker counts as only one round.
   */
  private static final int ROUNDS = 4;

  private static final class IdRequest {
    long roundStart;
    int rounds;
    long sequence;
    String host = "";
    @Nullable CompletableFuture<HeartbeatReply> poll;

    /** Whether the current holder has sent a heartbeat since this place first asked for the id. */
    boolean isRefused;

    IdRequest(long now) {
      roundStart = now;
    }
  }

  private final WorkerEvents events;
  private final long epoch;

  /** The place that holds each worker id. */
  private final Map<String, String> holders = new HashMap<>();

  /** The pending requests, by worker id and then by requesting place. No inner map is empty. */
  private final Map<String, Map<String, IdRequest>> requests = new HashMap<>();

  WorkerIdConflicts(WorkerEvents events, long epoch) {
    this.events = events;
    this.epoch = epoch;
  }

  /**
   * Returns whether the heartbeat comes from the confirmed holder of the worker id. If it does not,
   * this class replies to it.
   */
  boolean admits(Heartbeat heartbeat, CompletableFuture<HeartbeatReply> poll, long now) {
    WorkerIdentity sender = heartbeat.worker();
    if (!sender.isUnconfirmed()) {
      holders.putIfAbsent(sender.id(), sender.locationId());
    }
    if (sender.locationId().equals(holders.get(sender.id()))) {
      if (sender.isUnconfirmed()) {
        events.reply(
            poll, new HeartbeatReply(epoch, heartbeat.sequence(), List.of(new Action.Confirmed())));
      }
      return !sender.isUnconfirmed();
    }
    IdRequest request =
        requests
            .computeIfAbsent(sender.id(), id -> new LinkedHashMap<>())
            .computeIfAbsent(sender.locationId(), place -> new IdRequest(now));
    answer(request, List.of());
    request.poll = poll;
    request.sequence = heartbeat.sequence();
    request.host = sender.host();
    return false;
  }

  /** Records that the holder of the id is alive, which refuses all pending requests for the id. */
  void holderReported(String id) {
    requests.getOrDefault(id, Map.of()).values().forEach(request -> request.isRefused = true);
  }

  void answerDue(long now) {
    requests.forEach(
        (id, places) ->
            places.entrySet().removeIf(each -> resolve(id, each.getKey(), each.getValue(), now)));
    requests.values().removeIf(Map::isEmpty);
  }

  /**
   * Refuses, grants or drops the request if it is time to. Returns whether the request is finished.
   */
  private boolean resolve(String id, String place, IdRequest request, long now) {
    if (request.isRefused && request.poll != null) {
      LOG.warn(
          "A process on {} has the id of worker {}, which is running. It is a copy, and is refused.",
          request.host,
          id);
      answer(request, List.of(new Action.Superseded()));
      return true;
    }
    if (now - request.roundStart < ROUND_MILLIS) {
      return false;
    }
    if (request.poll == null) {
      return true;
    }
    if (++request.rounds < ROUNDS) {
      request.roundStart = now;
      answer(request, List.of());
      return false;
    }
    holders.put(id, place);
    holderReported(id);
    answer(request, List.of(new Action.Confirmed()));
    return true;
  }

  private void answer(IdRequest request, List<Action> actions) {
    if (request.poll != null) {
      events.reply(request.poll, new HeartbeatReply(epoch, request.sequence, actions));
      request.poll = null;
    }
  }
}
