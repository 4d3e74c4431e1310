package dev.headway.jobtracker.simulation;

import static dev.headway.jobtracker.simulation.Invariants.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.FakeWorker;
import dev.headway.testing.store.MemoryRunStore;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks what is stored about attempts against what really happened on the simulated workers. */
final class WorkerInvariantChecker {
  private static final String GIVEN_UP = "The attempt was lost";

  private final MemoryRunStore store;
  private final Map<String, FakeWorker> workers = new HashMap<>();
  private final Map<AttemptId, FakeProcess> processes = new HashMap<>();
  private final Map<String, Heartbeat> newest = new HashMap<>();
  private final Map<String, Long> lastHeard = new HashMap<>();
  private final Map<RunKey, String> placements = new HashMap<>();
  private final Set<AttemptId> handedOut = new HashSet<>();
  private final Set<AttemptId> givenUp = new HashSet<>();

  WorkerInvariantChecker(MemoryRunStore store) {
    this.store = store;
  }

  void watch(FakeWorker worker) {
    workers.put(worker.identity().id(), worker);
    worker.onClaim(
        process -> {
          FakeProcess earlier = processes.putIfAbsent(process.id(), process);
          require(
              earlier == null || process.outcome().isPresent(),
              "no attempt starts twice",
              process.id());
        });
  }

  /** A restarted JobTracker starts every worker's expiry period again. */
  void trackerStarted(long now) {
    newest.clear();
    workers.keySet().forEach(id -> lastHeard.put(id, now));
  }

  /** Returns whether the JobTracker must know that the heartbeat is out of date. */
  boolean delivered(Heartbeat heartbeat, long now) {
    if (heartbeat.worker().isUnconfirmed()) {
      return false;
    }
    Comparator<Heartbeat> byAge =
        Comparator.<Heartbeat>comparingLong(beat -> beat.worker().incarnation())
            .thenComparingLong(Heartbeat::sequence);
    String id = heartbeat.worker().id();
    if (!newest.containsKey(id) || byAge.compare(heartbeat, newest.get(id)) > 0) {
      newest.put(id, heartbeat);
      lastHeard.put(id, now);
      return false;
    }
    return !hasExpired(id, now);
  }

  /**
   * Returns the real outcome of an attempt that the JobTracker has just ended, and checks the
   * stored record against it.
   */
  Outcome trueOutcome(AttemptRecord attempt, @Nullable String reason, long now) {
    FakeProcess process = processes.get(attempt.id());
    String log = store.text(LogKey.of(attempt.id()));
    require(
        log.getBytes(UTF_8).length == store.logPosition(attempt.id()).length(),
        "an attempt knows its log's length",
        attempt);
    if (reason != null && reason.startsWith(GIVEN_UP)) {
      boolean rebooted =
          !workers.get(attempt.worker()).identity().boot().equals(attempt.workerBoot());
      require(
          rebooted
              || hasExpired(attempt.worker(), now)
              || (now - attempt.startTime() >= Simulation.EXPIRY_MILLIS
                  && newest.get(attempt.worker()).attempts().stream()
                      .noneMatch(report -> report.attempt().equals(attempt.id()))),
          "an attempt is given up only after a reboot, or the expiry of its worker or of itself",
          attempt);
      String printed = log.substring(0, log.lastIndexOf('\n', log.length() - 2) + 1);
      require(
          log.endsWith(reason + "\n") && (process == null ? "" : process.log()).startsWith(printed),
          "a lost attempt's log is the start of what it printed, and then the reason",
          log);
      givenUp.add(attempt.id());
      return Outcome.lost(reason);
    }
    require(
        process != null && process.outcome().isPresent(),
        "an attempt ends only when its process has",
        attempt);
    require(log.equals(process.log()), "logs are neither lost nor doubled", log, process.log());
    Outcome outcome = process.outcome().orElseThrow();
    require(
        Objects.equals(attempt.exitCode(), outcome.exitCode()), "the exit code survives", attempt);
    return outcome;
  }

  boolean hasLostItsWorker(long runId, long now) {
    String before = placements.get(store.run(runId).orElseThrow().submission().key());
    return before != null && hasExpired(before, now);
  }

  private boolean hasExpired(String worker, long now) {
    return now - lastHeard.get(worker) >= Simulation.EXPIRY_MILLIS;
  }

  void stored(RunChanges changes, long now) {
    for (RunRecord run : changes.runs()) {
      String before = placements.put(run.submission().key(), run.progress().worker());
      require(
          before == null || before.equals(run.progress().worker()) || hasExpired(before, now),
          "a run leaves its worker only when that expires",
          before,
          run);
    }
    for (AttemptRecord attempt : changes.attempts()) {
      require(
          attempt.status().isFinal() || attempt.worker().equals(placements.get(attempt.id().run())),
          "a run's jobs share one worker",
          attempt);
    }
  }

  /** Checks a reply at the moment that its commit is stored, whether or not it is ever sent. */
  void answered(Heartbeat heartbeat, HeartbeatReply reply) {
    for (Action action : reply.actions()) {
      if (action instanceof Action.Launch launch && handedOut.add(launch.attempt())) {
        require(freeSlots(heartbeat) >= 0, "slots are never exceeded", heartbeat, launch.attempt());
        require(
            offers(heartbeat, launch.type()), "a job goes to a worker with its type", heartbeat);
      } else if (action instanceof Action.Kill kill) {
        require(
            givenUp.contains(kill.attempt())
                || store.job(kill.attempt()).status() == Status.KILLING
                || hasEnded(kill.attempt()),
            "a job is killed only if it was cancelled or given up",
            kill);
      } else if (action instanceof Action.Release release) {
        require(
            hasEnded(release.attempt()),
            "an attempt is released only once its end is stored",
            release);
      } else if (action instanceof Action.CleanUp cleanUp) {
        require(
            store.run(cleanUp.run().id()).orElseThrow().progress().status().isFinal(),
            "a live run keeps its directory",
            cleanUp);
      }
    }
  }

  /**
   * Called when a heartbeat is being held. Checks that its worker has no process that should be
   * killed.
   */
  void held(Heartbeat heartbeat) {
    for (AttemptReport report : heartbeat.attempts()) {
      require(
          report.phase() != AttemptReport.Phase.RUNNING
              || (!hasEnded(report.attempt())
                  && store.job(report.attempt()).status() == Status.RUNNING),
          "a process that nobody wants is killed",
          report);
    }
  }

  private boolean hasEnded(AttemptId id) {
    return store.attempts().stream()
        .anyMatch(attempt -> attempt.id().equals(id) && attempt.status().isFinal());
  }

  /**
   * Counts the free slots. A slot is used by an attempt that is running according to either the
   * store or the worker.
   */
  int freeSlots(Heartbeat heartbeat) {
    Set<AttemptId> taken = new HashSet<>();
    store.attempts().stream()
        .filter(
            attempt ->
                !attempt.status().isFinal() && attempt.worker().equals(heartbeat.worker().id()))
        .forEach(attempt -> taken.add(attempt.id()));
    heartbeat.attempts().stream()
        .filter(report -> report.phase() != AttemptReport.Phase.ENDED)
        .forEach(report -> taken.add(report.attempt()));
    return heartbeat.slots() - taken.size();
  }

  static boolean offers(Heartbeat heartbeat, String type) {
    return heartbeat.jobTypes().stream().anyMatch(offered -> offered.name().equals(type));
  }
}
