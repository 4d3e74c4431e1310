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
 * Lets one place hold each worker's id. A worker that turns up in a new place has been rebooted or
 * moved, or is a copy of its whole disk. It is a copy if the holder is still heard.
 */
final class WorkerIdConflicts {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerIdConflicts.class);
  private static final long ROUND_MILLIS = InterTrackerProtocol.LONGEST_POLL.toMillis();

  /**
   * Long enough for a holder to find a JobTracker that has just started. The wait is counted in
   * rounds, so that a time for which the JobTracker was frozen counts as only one.
   */
  private static final int ROUNDS = 4;

  private static final class Request {
    long roundStart;
    int rounds;
    long sequence;
    String host = "";
    @Nullable CompletableFuture<HeartbeatReply> poll;

    /** Whether the holder has been heard since it first asked. */
    boolean isRefused;

    Request(long now) {
      roundStart = now;
    }
  }

  private final WorkerEvents events;
  private final long epoch;

  /** The places, by the ids that they hold. */
  private final Map<String, String> holders = new HashMap<>();

  /** By the id that is asked for, and the place that asks. None is empty. */
  private final Map<String, Map<String, Request>> requests = new HashMap<>();

  WorkerIdConflicts(WorkerEvents events, long epoch) {
    this.events = events;
    this.epoch = epoch;
  }

  /** Whether the heartbeat speaks for the worker. If it does not, it is answered here. */
  boolean admits(Heartbeat heartbeat, CompletableFuture<HeartbeatReply> poll, long now) {
    WorkerIdentity sender = heartbeat.worker();
    if (!sender.isUnconfirmed()) {
      holders.putIfAbsent(sender.id(), sender.place());
    }
    if (sender.place().equals(holders.get(sender.id()))) {
      if (sender.isUnconfirmed()) {
        events.reply(
            poll, new HeartbeatReply(epoch, heartbeat.sequence(), List.of(new Action.Confirmed())));
      }
      return !sender.isUnconfirmed();
    }
    Request request =
        requests
            .computeIfAbsent(sender.id(), id -> new LinkedHashMap<>())
            .computeIfAbsent(sender.place(), place -> new Request(now));
    answer(request, List.of());
    request.poll = poll;
    request.sequence = heartbeat.sequence();
    request.host = sender.host();
    return false;
  }

  /** The holder of the id is alive. */
  void heard(String id) {
    requests.getOrDefault(id, Map.of()).values().forEach(request -> request.isRefused = true);
  }

  void answerDue(long now) {
    requests.forEach(
        (id, places) ->
            places.entrySet().removeIf(each -> settle(id, each.getKey(), each.getValue(), now)));
    requests.values().removeIf(Map::isEmpty);
  }

  /** Returns whether the request is over. */
  private boolean settle(String id, String place, Request request, long now) {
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
    heard(id);
    answer(request, List.of(new Action.Confirmed()));
    return true;
  }

  private void answer(Request request, List<Action> actions) {
    if (request.poll != null) {
      events.reply(request.poll, new HeartbeatReply(epoch, request.sequence, actions));
      request.poll = null;
    }
  }
}
