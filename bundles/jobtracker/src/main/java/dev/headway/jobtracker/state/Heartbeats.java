package dev.headway.jobtracker.state;

import static java.util.Objects.requireNonNull;

import dev.headway.core.worker.Action;
import dev.headway.core.worker.AttemptReport;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.core.worker.InterTrackerProtocol;
import dev.headway.core.worker.LogChunk;
import dev.headway.core.worker.Outcome;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The JobTracker's side of the heartbeat: what workers report, and when they are answered. */
final class Heartbeats {
  private static final long POLL_MILLIS = InterTrackerProtocol.LONGEST_POLL.toMillis();

  private final Workers workers;
  private final Orders orders;
  private final WorkerEvents events;
  private final Identities identities;
  private final FullDiskLogs logs;
  private final long epoch;

  /** The workers whose heartbeats are being held, the longest held first. */
  private final Set<Worker> listening = new LinkedHashSet<>();

  Heartbeats(Workers workers, Orders orders, WorkerEvents events, FullDiskLogs logs, long epoch) {
    this.logs = logs;
    this.workers = workers;
    this.orders = orders;
    this.events = events;
    this.identities = new Identities(events, epoch);
    this.epoch = epoch;
  }

  /** Returns the worker, unless the heartbeat is out of date or is not the worker's own. */
  Optional<Worker> receive(Heartbeat heartbeat, CompletableFuture<HeartbeatReply> poll, long now) {
    if (!identities.admits(heartbeat, poll, now)) {
      return Optional.empty();
    }
    Worker worker = workers.register(heartbeat.worker().id(), now);
    if (!worker.isNews(heartbeat)) {
      events.reply(
          poll,
          new HeartbeatReply(
              epoch,
              heartbeat.sequence(),
              worker.hasSuccessor(heartbeat.worker())
                  ? List.of(new Action.Superseded())
                  : List.of()));
      return Optional.empty();
    }
    answer(worker, List.of());
    worker.hear(heartbeat, poll, now);
    listening.add(worker);
    workers.heard(worker);
    identities.heard(worker.id);
    heartbeat
        .attempts()
        .forEach(
            report ->
                RunFault.guard(report.attempt().run().id(), () -> accept(worker, report, now)));
    return Optional.of(worker);
  }

  private void accept(Worker worker, AttemptReport report, long now) {
    Attempt attempt = worker.attempts.get(report.attempt());

    if (attempt != null && report.signals() != null) {
      events.signalled(attempt, report.signals());
    }
    if (attempt == null || !report.log().from().equals(attempt.log)) {
      return;
    }
    LogChunk chunk = logs.admit(attempt, report, now).orElse(null);
    if (chunk == null) {
      return;
    }
    if (report.properties() != null && !attempt.hasProperties) {
      attempt.hasProperties = true;
      events.prepared(attempt, report.properties());
    }
    // The version alone is not worth a commit: the attempt's first output or its end will store it.
    boolean hasNews = report.details().hasProgress() && !report.details().equals(attempt.details);
    // A worker that has just adopted the attempt knows less than is stored, until it has read the
    // output.
    if (hasNews || !attempt.details.hasProgress()) {
      attempt.details = report.details();
    }
    if (hasNews || !chunk.to().equals(chunk.from())) {
      events.logged(attempt, chunk);
    }
    Outcome outcome = report.outcome();
    if (outcome != null) {
      workers.remove(worker, attempt);
      events.ended(attempt, outcome);
    }
  }

  /** Those that have orders, and those that have been held for long enough. */
  void answerDue(long now) {
    identities.answerDue(now);
    workers.takeNeedingOrders().forEach(worker -> answerIfDue(worker, now));
    while (nextDeadline() <= now) {
      answerIfDue(listening.iterator().next(), now);
    }
  }

  private void answerIfDue(Worker worker, long now) {
    if (worker.poll != null) {
      List<Action> actions = orders.of(worker, requireNonNull(worker.latest), now);
      if (!actions.isEmpty() || now - worker.lastHeard >= POLL_MILLIS) {
        answer(worker, actions);
        worker.lastHeard = now;
      }
    }
  }

  private void answer(Worker worker, List<Action> actions) {
    if (worker.poll != null && worker.latest != null) {
      events.reply(worker.poll, new HeartbeatReply(epoch, worker.latest.sequence(), actions));
      worker.poll = null;
      listening.remove(worker);
    }
  }

  long nextDeadline() {
    return listening.isEmpty()
        ? Long.MAX_VALUE
        : listening.iterator().next().lastHeard + POLL_MILLIS;
  }
}
