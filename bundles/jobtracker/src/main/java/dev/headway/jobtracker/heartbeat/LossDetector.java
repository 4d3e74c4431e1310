package dev.headway.jobtracker.heartbeat;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.lifecycle.TrackerServices;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.worker.RunningAttempt;
import dev.headway.jobtracker.worker.WorkerEvents;
import dev.headway.jobtracker.worker.WorkerRegistry;
import dev.headway.jobtracker.worker.WorkerState;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Detects lost attempts and expired workers, and ends or reassigns their work. */
public final class LossDetector {
  /**
   * A longer gap between batches means that the JobTracker's own process was frozen or suspended.
   */
  private static final long MAX_GAP_MILLIS = 30_000;

  private final WorkerRegistry workers;
  private final LiveRuns runs;
  private final JobProperties properties;
  private final WorkerEvents events;
  private final ZoneId zone;
  private final Duration expiry;
  private final Duration idempotentExpiry;

  /** The earliest time at which any worker can expire. */
  private long nextSweep;

  public LossDetector(
      TrackerServices services, WorkerRegistry workers, LiveRuns runs, WorkerEvents events) {
    this.workers = workers;
    this.runs = runs;
    this.properties = services.properties();
    this.events = events;
    this.zone = services.settings().clock().getZone();
    this.expiry = WorkerSettings.EXPIRY.from(services.settings());
    this.idempotentExpiry = WorkerSettings.IDEMPOTENT_EXPIRY.from(services.settings());
  }

  /**
   * Heartbeats cannot be received while the JobTracker is frozen, so that time does not count as
   * the workers' silence.
   */
  public void discountStall(long gap) {
    if (gap > MAX_GAP_MILLIS) {
      workers.all().forEach(worker -> worker.setLastHeard(worker.lastHeard() + gap));
    }
  }

  /**
   * Handles the attempts that a heartbeat does not mention. Normally the worker never received the
   * launch, and it is sent again. But a power cut can erase the claim file of an attempt that did
   * run, so after a reboot such an attempt is declared lost instead of being repeated.
   */
  public void checkUnreported(WorkerState worker, Heartbeat heartbeat, long now) {
    Set<AttemptId> reported =
        heartbeat.attempts().stream().map(AttemptReport::attempt).collect(Collectors.toSet());
    for (RunningAttempt attempt : List.copyOf(worker.attempts().values())) {
      attempt.setMissingSince(
          reported.contains(attempt.id()) ? Long.MAX_VALUE : Math.min(now, attempt.missingSince()));
      if (attempt.missingSince() <= now
          && !attempt.workerBoot().equals(heartbeat.worker().boot())) {
        String event =
            attempt.workerBoot().isEmpty()
                ? "the store was restored from a backup"
                : "the machine of worker " + worker.id() + " restarted";
        declareAttemptLost(worker, attempt, "The attempt was lost when " + event + ".", now);
      } else if (now - attempt.missingSince() >= expiry.toMillis()) {
        declareAttemptLost(
            worker,
            attempt,
            "The attempt was lost: worker %s has not started it within %s."
                .formatted(worker.id(), Durations.format(expiry)),
            now);
      }
    }
  }

  /**
   * Checks for lost attempts when the hold after a restore ends. A single server that was restored
   * into a new home has a new worker id, so its old worker is given up at once.
   */
  public void afterRestore(boolean isCluster, long now) {
    boolean isReplaced =
        !isCluster && workers.all().stream().anyMatch(worker -> worker.lastHeartbeat() != null);
    for (WorkerState worker : List.copyOf(workers.all())) {
      if (worker.lastHeartbeat() != null) {
        checkUnreported(worker, worker.lastHeartbeat(), now);
      } else if (isReplaced) {
        declareWorkerLost(worker, "is of the home that the backup was made from", now);
        workers.forget(worker);
      }
    }
  }

  /** Forgets a decommissioned worker without waiting for it to expire. */
  public void remove(WorkerState worker, ClusterRules.Standing standing) {
    if (standing != ClusterRules.Standing.DECOMMISSIONED) {
      throw RefusedException.conflict(
          "Decommission worker %s before you remove it.".formatted(worker.id()));
    }
    if (worker.lastHeartbeat() != null && !worker.resources().isRemote()) {
      throw RefusedException.conflict(
          "Worker %s is part of a server. Restart that server with --slots 0 to remove it."
              .formatted(worker.id()));
    }
    if (worker.poll() != null) {
      throw RefusedException.conflict(
          "Worker %s is still stopping its jobs. Try again in a moment.".formatted(worker.id()));
    }
    workers.forget(worker);
  }

  public boolean isWithinExpiry(long since, long now) {
    return now - since < expiry.toMillis();
  }

  public void expireSilent(long now) {
    if (now < nextSweep) {
      return;
    }

    // A worker whose heartbeat is being held is silent only because it is waiting for the reply.
    long timeout = Math.min(expiry.toMillis(), idempotentExpiry.toMillis());
    for (WorkerState worker :
        workers.all().stream()
            .filter(any -> any.poll() == null && now - any.lastHeard() >= timeout)
            .toList()) {
      if (now - worker.lastHeard() >= expiry.toMillis()) {
        declareWorkerLost(worker, "has been silent for " + Durations.format(expiry), now);
        workers.forget(worker);
      } else if (!worker.idempotentRerunChecked()) {
        worker.setIdempotentRerunChecked(true);
        rerunIdempotent(worker, now);
      }
    }
    nextSweep =
        workers.all().stream()
            .mapToLong(
                worker ->
                    worker.lastHeard()
                        + (worker.idempotentRerunChecked() ? expiry.toMillis() : timeout))
            .reduce(now + timeout, Math::min);
  }

  /**
   * Declares a silent worker's idempotent attempts lost, so that they run elsewhere. A run whose
   * jobs share a directory moves as a whole or not at all.
   */
  private void rerunIdempotent(WorkerState worker, long now) {
    Predicate<RunningAttempt> isFree =
        attempt ->
            attempt.job().status() == Status.RUNNING
                && properties
                    .failurePolicy(attempt.run(), attempt.job(), now)
                    .allowsFreeRerun(attempt.job());
    String reason =
        lossMessage(worker, "has been silent for " + Durations.format(idempotentExpiry));
    planTaskAttempts(worker).stream()
        .filter(RunningAttempt::isIdempotentPlanTask)
        .forEach(attempt -> declareAttemptLost(worker, attempt, reason, now));
    jobAttemptsByRun(worker)
        .forEach(
            (run, attempts) ->
                RunFault.guard(
                    run,
                    () -> {
                      if (run.worker() == null) {
                        attempts.stream()
                            .filter(isFree)
                            .forEach(attempt -> declareAttemptLost(worker, attempt, reason, now));
                      } else if (!run.hasLeftFiles() && attempts.stream().allMatch(isFree)) {
                        events.runDisplaced(run, worker.id());
                        attempts.forEach(
                            attempt -> declareAttemptLost(worker, attempt, reason, now));
                      }
                    }));
  }

  /** Returns the worker's attempts at plan tasks. */
  private static List<RunningAttempt> planTaskAttempts(WorkerState worker) {
    return worker.attempts().values().stream()
        .filter(attempt -> attempt.planTask() != null)
        .toList();
  }

  /** Returns the worker's attempts at jobs, grouped by run. */
  private static Map<Run, List<RunningAttempt>> jobAttemptsByRun(WorkerState worker) {
    return worker.attempts().values().stream()
        .filter(attempt -> attempt.planTask() == null)
        .collect(
            Collectors.groupingBy(
                attempt -> attempt.run(), LinkedHashMap::new, Collectors.toList()));
  }

  private static String lossMessage(WorkerState worker, String cause) {
    return "The attempt was lost: worker %s %s, so its processes may still be running."
        .formatted(worker.id(), cause);
  }

  /**
   * Takes all attempts and runs away from a worker.
   *
   * @param cause what happened to the worker, as a phrase that follows "worker w1"
   */
  public void declareWorkerLost(WorkerState worker, String cause, long now) {
    String reason = lossMessage(worker, cause);
    planTaskAttempts(worker).forEach(attempt -> declareAttemptLost(worker, attempt, reason, now));
    Map<Run, List<RunningAttempt>> attempts = jobAttemptsByRun(worker);
    for (Run run : runs.all().stream().filter(any -> worker.id().equals(any.worker())).toList()) {
      RunFault.guard(
          run,
          () ->
              removeRunFromWorker(worker, run, attempts.getOrDefault(run, List.of()), reason, now));
    }
    List.copyOf(worker.attempts().values())
        .forEach(attempt -> declareAttemptLost(worker, attempt, reason, now));
  }

  private void removeRunFromWorker(
      WorkerState worker, Run run, List<RunningAttempt> lost, String reason, long now) {
    if (run.hasLeftFiles() && run.hasWorkLeft()) {
      lost.forEach(attempt -> endLogAndRemove(worker, attempt, reason, now));
      events.runDirectoryLost(
          run,
          lost,
          Outcome.lost(reason),
          "Worker %s was lost with the run's directory. A retry can run the earlier jobs again, or go on without their files."
              .formatted(worker.id()));
    } else {
      events.runDisplaced(run, worker.id());
    }
  }

  private void declareAttemptLost(
      WorkerState worker, RunningAttempt attempt, String reason, long now) {
    // The attempt may already have been removed together with the attempt that planned it.
    if (worker.attempts().containsKey(attempt.id())) {
      RunFault.guard(
          attempt.run(),
          () -> {
            endLogAndRemove(worker, attempt, reason, now);
            events.ended(attempt, Outcome.lost(reason));
          });
    }
  }

  private void endLogAndRemove(
      WorkerState worker, RunningAttempt attempt, String reason, long now) {
    StringBuilder line = new StringBuilder();
    new LogLine(LogLine.Level.ERROR, reason)
        .appendTo(
            line,
            LogLine.prefix(Instant.ofEpochMilli(now).atZone(zone), attempt.job().node().name()));
    events.logEnded(attempt, line.toString());
    workers.remove(worker, attempt);
  }
}
