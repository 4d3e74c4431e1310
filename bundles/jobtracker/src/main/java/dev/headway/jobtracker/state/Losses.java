package dev.headway.jobtracker.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Durations;
import dev.headway.core.run.LogLine;
import dev.headway.core.run.Status;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.AttemptReport;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.LogChunk;
import dev.headway.core.worker.LogPosition;
import dev.headway.core.worker.Outcome;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.Run;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Gives up the attempts and the workers that nothing more can be expected of. */
final class Losses {
  /** A longer gap between batches means that the JobTracker itself was frozen or asleep. */
  private static final long LONGEST_GAP_MILLIS = 30_000;

  private final Workers workers;
  private final LiveRuns runs;
  private final JobProperties properties;
  private final WorkerEvents events;
  private final ZoneId zone;
  private final Duration expiry;
  private final Duration idempotentExpiry;

  /** No worker can have been silent for too long before then. */
  private long nextSweep;

  Losses(Tracker.Parts parts, Workers workers, LiveRuns runs, WorkerEvents events) {
    this.workers = workers;
    this.runs = runs;
    this.properties = parts.properties();
    this.events = events;
    this.zone = parts.settings().clock().getZone();
    this.expiry = parts.settings().duration("headway.worker.expiry", Duration.ofMinutes(10));
    this.idempotentExpiry =
        parts.settings().duration("headway.worker.expiry.idempotent", Duration.ofMinutes(1));
  }

  /**
   * Workers cannot be heard while the JobTracker is frozen, so that time is not held against them.
   */
  void excuseStall(long gap) {
    if (gap > LONGEST_GAP_MILLIS) {
      workers.all().forEach(worker -> worker.lastHeard += gap);
    }
  }

  /**
   * An attempt that the worker does not know is normally one that it never received, and is sent
   * again. But a power cut can undo the claim of one that did run, and that must not be repeated.
   */
  void checkUnreported(Worker worker, Heartbeat heartbeat, long now) {
    Set<AttemptId> reported =
        heartbeat.attempts().stream().map(AttemptReport::attempt).collect(Collectors.toSet());
    for (Attempt attempt : List.copyOf(worker.attempts.values())) {
      attempt.missingSince =
          reported.contains(attempt.id) ? Long.MAX_VALUE : Math.min(now, attempt.missingSince);
      if (attempt.missingSince <= now && !attempt.workerBoot.equals(heartbeat.worker().boot())) {
        String event =
            attempt.workerBoot.isEmpty()
                ? "the store was restored from a backup"
                : "the machine of worker " + worker.id + " restarted";
        lose(worker, attempt, "The attempt was lost when " + event + ".", now);
      } else if (now - attempt.missingSince >= expiry.toMillis()) {
        lose(
            worker,
            attempt,
            "The attempt was lost: worker %s has not taken it up in %s."
                .formatted(worker.id, Durations.format(expiry)),
            now);
      }
    }
  }

  /**
   * A lone server that was restored into a new home has a new worker, and the old one will not
   * report.
   */
  void afterRestore(boolean isCluster, long now) {
    boolean isReplaced =
        !isCluster && workers.all().stream().anyMatch(worker -> worker.latest != null);
    for (Worker worker : List.copyOf(workers.all())) {
      if (worker.latest != null) {
        checkUnreported(worker, worker.latest, now);
      } else if (isReplaced) {
        giveUp(worker, "is of the home that the backup was made from", now);
        workers.forget(worker);
      }
    }
  }

  boolean mayYetReport(long since, long now) {
    return now - since < expiry.toMillis();
  }

  void expireSilent(long now) {
    if (now < nextSweep) {
      return;
    }

    // A worker whose heartbeat is being held is silent only because it waits for the answer.
    long patience = Math.min(expiry.toMillis(), idempotentExpiry.toMillis());
    for (Worker worker :
        workers.all().stream()
            .filter(any -> any.poll == null && now - any.lastHeard >= patience)
            .toList()) {
      if (now - worker.lastHeard >= expiry.toMillis()) {
        giveUp(worker, "has been silent for " + Durations.format(expiry), now);
        workers.forget(worker);
      } else if (!worker.isDoubted) {
        worker.isDoubted = true;
        rerunIdempotent(worker, now);
      }
    }
    nextSweep =
        workers.all().stream()
            .mapToLong(
                worker -> worker.lastHeard + (worker.isDoubted ? expiry.toMillis() : patience))
            .reduce(now + patience, Math::min);
  }

  /** A run that shares a directory moves whole or not at all. */
  private void rerunIdempotent(Worker worker, long now) {
    Predicate<Attempt> isFree =
        attempt ->
            attempt.job.status() == Status.RUNNING
                && properties
                    .failurePolicy(attempt.run, attempt.job, now)
                    .rerunsForFree(attempt.job);
    String reason = lossOf(worker, "has been silent for " + Durations.format(idempotentExpiry));
    parts(worker).stream()
        .filter(Attempt::isIdempotentPart)
        .forEach(attempt -> lose(worker, attempt, reason, now));
    byRun(worker)
        .forEach(
            (run, attempts) ->
                RunFault.guard(
                    run,
                    () -> {
                      if (run.worker() == null) {
                        attempts.stream()
                            .filter(isFree)
                            .forEach(attempt -> lose(worker, attempt, reason, now));
                      } else if (!run.hasLeftFiles() && attempts.stream().allMatch(isFree)) {
                        events.displaced(run, worker.id);
                        attempts.forEach(attempt -> lose(worker, attempt, reason, now));
                      }
                    }));
  }

  /** Its attempts at the tasks of plans. */
  private static List<Attempt> parts(Worker worker) {
    return worker.attempts.values().stream().filter(attempt -> attempt.part != null).toList();
  }

  /** Its attempts at jobs. */
  private static Map<Run, List<Attempt>> byRun(Worker worker) {
    return worker.attempts.values().stream()
        .filter(attempt -> attempt.part == null)
        .collect(
            Collectors.groupingBy(attempt -> attempt.run, LinkedHashMap::new, Collectors.toList()));
  }

  private static String lossOf(Worker worker, String fate) {
    return "The attempt was lost: worker %s %s, so its processes may still be running."
        .formatted(worker.id, fate);
  }

  /** Takes from a worker all that it has. The fate follows "worker w1". */
  void giveUp(Worker worker, String fate, long now) {
    String reason = lossOf(worker, fate);
    parts(worker).forEach(attempt -> lose(worker, attempt, reason, now));
    Map<Run, List<Attempt>> attempts = byRun(worker);
    for (Run run : runs.all().stream().filter(any -> worker.id.equals(any.worker())).toList()) {
      RunFault.guard(
          run, () -> takeFrom(worker, run, attempts.getOrDefault(run, List.of()), reason, now));
    }
    List.copyOf(worker.attempts.values()).forEach(attempt -> lose(worker, attempt, reason, now));
  }

  private void takeFrom(Worker worker, Run run, List<Attempt> lost, String reason, long now) {
    if (run.hasLeftFiles() && run.hasWorkLeft()) {
      lost.forEach(attempt -> close(worker, attempt, reason, now));
      events.stranded(
          run,
          lost,
          Outcome.lost(reason),
          "Worker %s was lost with the run's directory. A retry can run the earlier jobs again, or go on without their files."
              .formatted(worker.id));
    } else {
      events.displaced(run, worker.id);
    }
  }

  private void lose(Worker worker, Attempt attempt, String reason, long now) {
    // It may have gone with the attempt that planned it.
    if (worker.attempts.containsKey(attempt.id)) {
      RunFault.guard(
          attempt.run,
          () -> {
            close(worker, attempt, reason, now);
            events.ended(attempt, Outcome.lost(reason));
          });
    }
  }

  private void close(Worker worker, Attempt attempt, String reason, long now) {
    StringBuilder line = new StringBuilder();
    new LogLine(LogLine.Level.ERROR, reason)
        .appendTo(
            line,
            LogLine.prefix(Instant.ofEpochMilli(now).atZone(zone), attempt.job.node().name()));
    String text = line.toString();
    events.logged(
        attempt,
        new LogChunk(
            attempt.log,
            new LogPosition(
                attempt.log.source(), attempt.log.length() + text.getBytes(UTF_8).length),
            text));
    workers.remove(worker, attempt);
  }
}
