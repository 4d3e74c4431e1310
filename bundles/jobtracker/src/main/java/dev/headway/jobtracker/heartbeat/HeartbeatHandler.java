package dev.headway.jobtracker.heartbeat;

import static java.util.Objects.requireNonNull;

import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.InterTrackerProtocol;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerEvents;
import dev.headway.jobtracker.worker.WorkerRegistry;
import dev.headway.jobtracker.worker.WorkerState;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The JobTracker's side of the heartbeat: what workers report, and when they are answered. */
public final class HeartbeatHandler {
  private static final long POLL_MILLIS = InterTrackerProtocol.LONGEST_POLL.toMillis();

  private final WorkerRegistry workers;
  private final ActionPlanner orders;
  private final WorkerEvents events;
  private final WorkerIdConflicts identities;

  private final long epoch;

  /** The workers whose heartbeats are being held, the longest held first. */
  private final Set<WorkerState> listening = new LinkedHashSet<>();

  public HeartbeatHandler(
      WorkerRegistry workers, ActionPlanner orders, WorkerEvents events, long epoch) {

    this.workers = workers;
    this.orders = orders;
    this.events = events;
    this.identities = new WorkerIdConflicts(events, epoch);
    this.epoch = epoch;
  }

  /** Returns the worker, unless the heartbeat is out of date or is not the worker's own. */
  public Optional<WorkerState> receive(
      Heartbeat heartbeat,
      Map<AttemptId, LogPosition> storedLogs,
      CompletableFuture<HeartbeatReply> poll,
      long now) {
    if (!identities.admits(heartbeat, poll, now)) {
      return Optional.empty();
    }
    WorkerState worker = workers.register(heartbeat.worker().id(), now);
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
    identities.heard(worker.id());
    heartbeat
        .attempts()
        .forEach(
            report ->
                RunFault.guard(
                    report.attempt().run().id(),
                    () -> accept(worker, report, storedLogs.get(report.attempt()))));
    return Optional.of(worker);
  }

  /** The position is where the attempt's log ends in the store, if the report had output. */
  private void accept(WorkerState worker, AttemptReport report, @Nullable LogPosition stored) {
    RunningAttempt attempt = worker.attempts().get(report.attempt());
    if (attempt == null) {
      return;
    }
    if (report.signals() != null) {
      events.signalled(attempt, report.signals());
    }
    boolean hasGrown = stored != null && stored.isAfter(attempt.log());
    if (hasGrown) {
      events.logGrew(attempt, requireNonNull(stored));
    }
    // The rest of a report waits for its output, so that a job's end is never shown before its log.
    if (!report.log().to().equals(attempt.log())) {
      return;
    }
    if (report.properties() != null && !attempt.hasProperties()) {
      attempt.setHasProperties(true);
      events.prepared(attempt, report.properties());
    }
    boolean hasNewProgress =
        report.details().hasProgress() && !report.details().equals(attempt.details());
    // A worker that has just adopted the attempt knows less than is stored, until it has read the
    // output.
    if (hasNewProgress || !attempt.details().hasProgress()) {
      attempt.setDetails(report.details());
    }
    Outcome outcome = report.outcome();
    if (outcome != null) {
      workers.remove(worker, attempt);
      events.ended(attempt, outcome);
    } else if (hasNewProgress || (hasGrown && attempt.hasUnsavedDetails())) {
      // The job type's version alone is not worth a commit until the attempt has output.
      events.detailsChanged(attempt);
    }
  }

  /** Those that have orders, and those that have been held for long enough. */
  public void answerDue(long now) {
    identities.answerDue(now);
    workers.takeNeedingOrders().forEach(worker -> answerIfDue(worker, now));
    while (nextDeadline() <= now) {
      answerIfDue(listening.iterator().next(), now);
    }
  }

  private void answerIfDue(WorkerState worker, long now) {
    if (worker.poll() != null) {
      List<Action> actions = orders.of(worker, requireNonNull(worker.latest()), now);
      if (!actions.isEmpty() || now - worker.lastHeard() >= POLL_MILLIS) {
        answer(worker, actions);
        worker.setLastHeard(now);
      }
    }
  }

  private void answer(WorkerState worker, List<Action> actions) {
    if (worker.poll() != null && worker.latest() != null) {
      events.reply(worker.poll(), new HeartbeatReply(epoch, worker.latest().sequence(), actions));
      worker.setPoll(null);
      listening.remove(worker);
    }
  }

  public long nextDeadline() {
    return listening.isEmpty()
        ? Long.MAX_VALUE
        : listening.iterator().next().lastHeard() + POLL_MILLIS;
  }
}
