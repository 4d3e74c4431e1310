package dev.headway.jobtracker.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Durations;
import dev.headway.core.run.LogLine;
import dev.headway.core.run.Occasion;
import dev.headway.core.scheduling.FreeSlot;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.worker.Action;
import dev.headway.core.worker.AttemptReport;
import dev.headway.core.worker.Heartbeat;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.core.worker.InterTrackerProtocol;
import dev.headway.core.worker.LogChunk;
import dev.headway.core.worker.LogPosition;
import dev.headway.core.worker.Outcome;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.WorkerIdentity;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.run.Terms;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The JobTracker's side of the heartbeat: who is alive, what they report and who gets a task. */
final class Workers {
  /** A longer gap between batches means that the JobTracker itself was frozen or asleep. */
  private static final long LONGEST_GAP_MILLIS = 30_000;

  private static final long POLL_MILLIS = InterTrackerProtocol.LONGEST_POLL.toMillis();

  /** The rest of the JobTracker. */
  interface Listener {
    /** Starts an attempt in the slot, if a waiting task fits it. */
    Optional<Attempt> fill(FreeSlot slot, WorkerIdentity worker);

    void logged(Attempt attempt, LogChunk chunk);

    void ended(Attempt attempt, Outcome outcome);

    /** The worker that had the run's directory is gone. */
    void displaced(Run run, String worker);

    void reply(CompletableFuture<HeartbeatReply> poll, HeartbeatReply reply);
  }

  private final Map<String, Worker> workers = new LinkedHashMap<>();
  private final LiveRuns runs;
  private final Listener listener;
  private final Orders orders;
  private final ZoneId zone;
  private final Duration expiry;
  private final long epoch;
  private final int mostJobsOfRun;

  Workers(Tracker.Parts parts, LiveRuns runs, Listener listener) {
    this.runs = runs;
    this.listener = listener;
    this.orders = new Orders(parts, runs);
    this.zone = parts.settings().clock().getZone();
    this.expiry = parts.settings().duration("headway.worker.expiry", Duration.ofMinutes(10));
    this.epoch = parts.store().nextEpoch();
    this.mostJobsOfRun = Math.max(1, parts.settings().number(Terms.MOST_JOBS, Integer.MAX_VALUE));
  }

  /**
   * Safe mode: the run's attempts stay as they are until their worker reports or expires. Nothing
   * else waits for that.
   */
  void restore(Run run, List<AttemptRecord> attempts, long now) {
    String placedOn = run.worker();
    if (placedOn != null) {
      worker(placedOn, now);
    }
    for (AttemptRecord stored : attempts) {
      if (!stored.status().isFinal()) {
        Attempt attempt =
            new Attempt(
                stored.id(),
                run,
                stored.worker(),
                stored.workerBoot(),
                stored.startTime(),
                stored.log());
        attempt.details = stored.details();
        worker(stored.worker(), now).attempts.put(stored.id(), attempt);
      }
    }
  }

  void heartbeat(Heartbeat heartbeat, CompletableFuture<HeartbeatReply> poll, long now) {
    Worker worker = worker(heartbeat.worker().id(), now);
    if (!worker.isNews(heartbeat)) {
      listener.reply(poll, new HeartbeatReply(epoch, heartbeat.sequence(), List.of()));
      return;
    }
    answer(worker, List.of());
    worker.latest = heartbeat;
    worker.poll = poll;
    worker.lastHeard = now;
    heartbeat.attempts().forEach(report -> accept(worker, report));
    loseAttemptsOfEarlierBoots(worker, heartbeat, now);
  }

  private void accept(Worker worker, AttemptReport report) {
    Attempt attempt = worker.attempts.get(report.attempt());
    LogChunk chunk = report.log();
    if (attempt == null || !chunk.from().equals(attempt.log)) {
      return;
    }
    // The version alone is not worth a commit: the attempt's first output or its end will store it.
    boolean hasNews = report.details().hasProgress() && !report.details().equals(attempt.details);
    // A worker that has just adopted the attempt knows less than is stored, until it has read the
    // output.
    if (hasNews || !attempt.details.hasProgress()) {
      attempt.details = report.details();
    }
    if (hasNews || !chunk.to().equals(chunk.from())) {
      listener.logged(attempt, chunk);
    }
    Outcome outcome = report.outcome();
    if (outcome != null) {
      worker.attempts.remove(attempt.id);
      listener.ended(attempt, outcome);
    }
  }

  /**
   * An attempt that the worker does not know is normally one that it never received, and is sent
   * again. But a power cut can undo the claim of one that did run, and that must not be repeated.
   */
  private void loseAttemptsOfEarlierBoots(Worker worker, Heartbeat heartbeat, long now) {
    for (Attempt attempt : List.copyOf(worker.attempts.values())) {
      if (!attempt.workerBoot.equals(heartbeat.worker().boot())
          && heartbeat.attempts().stream()
              .noneMatch(report -> report.attempt().equals(attempt.id))) {
        lose(
            worker,
            attempt,
            "The attempt was lost when the machine of worker " + worker.id + " restarted.",
            now);
      }
    }
  }

  /**
   * Workers cannot be heard while the JobTracker is frozen, so that time is not held against them.
   */
  void excuseStall(long gap) {
    if (gap > LONGEST_GAP_MILLIS) {
      workers.values().forEach(worker -> worker.lastHeard += gap);
    }
  }

  void expireSilent(long now) {
    for (Iterator<Worker> all = workers.values().iterator(); all.hasNext(); ) {
      Worker worker = all.next();
      // A worker whose heartbeat is being held is silent only because it waits for the answer.
      if (worker.poll == null && now - worker.lastHeard >= expiry.toMillis()) {
        all.remove();
        String reason =
            "The attempt was lost: worker %s has been silent for %s, so its processes may still be running."
                .formatted(worker.id, Durations.format(expiry));
        List.copyOf(worker.attempts.values())
            .forEach(attempt -> lose(worker, attempt, reason, now));
        runs.all().stream()
            .filter(run -> worker.id.equals(run.worker()))
            .forEach(run -> listener.displaced(run, worker.id));
      }
    }
  }

  private void lose(Worker worker, Attempt attempt, String reason, long now) {
    StringBuilder line = new StringBuilder();
    new LogLine(LogLine.Level.ERROR, reason)
        .appendTo(
            line,
            LogLine.prefix(Instant.ofEpochMilli(now).atZone(zone), attempt.job.node().name()));
    String text = line.toString();
    listener.logged(
        attempt,
        new LogChunk(
            attempt.log,
            new LogPosition(
                attempt.log.source(), attempt.log.length() + text.getBytes(UTF_8).length),
            text));
    worker.attempts.remove(attempt.id);
    listener.ended(attempt, Outcome.lost(reason));
  }

  /** Fills the slots of the workers that are listening, and answers those that have orders. */
  void answerPolls(long now) {
    for (Worker worker : workers.values()) {
      Heartbeat heartbeat = worker.latest;
      if (worker.poll != null && heartbeat != null) {
        fillSlots(worker, heartbeat);
        List<Action> actions = orders.of(worker, heartbeat, now);
        if (!actions.isEmpty() || now - worker.lastHeard >= POLL_MILLIS) {
          answer(worker, actions);
          worker.lastHeard = now;
        }
      }
    }
  }

  private void fillSlots(Worker worker, Heartbeat heartbeat) {
    FreeSlot slot = new Slot(worker);
    for (int free = heartbeat.slots() - worker.usedSlots(); free > 0; free--) {
      Optional<Attempt> attempt = listener.fill(slot, heartbeat.worker());
      if (attempt.isEmpty()) {
        return;
      }
      worker.attempts.put(attempt.get().id, attempt.get());
    }
  }

  private void answer(Worker worker, List<Action> actions) {
    if (worker.poll != null && worker.latest != null) {
      listener.reply(worker.poll, new HeartbeatReply(epoch, worker.latest.sequence(), actions));
      worker.poll = null;
    }
  }

  /**
   * Whether it is known which job types the workers have: there are some, and all have reported.
   */
  boolean areKnown() {
    return !workers.isEmpty()
        && workers.values().stream().allMatch(worker -> worker.latest != null);
  }

  boolean knows(@Nullable String workerId) {
    return workers.containsKey(workerId);
  }

  /**
   * How many jobs the run may have running, if it has that many. They are counted, so no way of
   * ending can leak a place.
   */
  OptionalInt capReached(Run run) {
    int cap = Math.min(mostJobsOfRun, run.terms().mostJobs());
    Worker worker = workers.get(run.worker());
    return worker != null
            && worker.attempts.size() >= cap
            && worker.attempts.values().stream().filter(attempt -> attempt.run == run).count()
                >= cap
        ? OptionalInt.of(cap)
        : OptionalInt.empty();
  }

  boolean allOffer(String jobType) {
    return workers.values().stream().allMatch(worker -> worker.offers(jobType));
  }

  /** Whether a worker that may have the run's jobs offers the type. */
  boolean offer(String jobType, Run run) {
    return workers.values().stream()
        .anyMatch(
            worker ->
                worker.offers(jobType) && (run.worker() == null || worker.id.equals(run.worker())));
  }

  long nextDeadline() {
    long next = Long.MAX_VALUE;
    for (Worker worker : workers.values()) {
      next =
          Math.min(
              next, worker.lastHeard + (worker.poll == null ? expiry.toMillis() : POLL_MILLIS));
    }
    return next;
  }

  List<WorkerState> states() {
    return workers.values().stream().map(Worker::state).toList();
  }

  private Worker worker(String id, long now) {
    return workers.computeIfAbsent(id, key -> new Worker(id, now));
  }

  private final class Slot implements FreeSlot {
    private final Worker worker;

    Slot(Worker worker) {
      this.worker = worker;
    }

    @Override
    public boolean offers(String jobType) {
      return worker.offers(jobType);
    }

    @Override
    public boolean accepts(RunKey key) {
      Run run = runs.find(key).orElseThrow();
      return (run.worker() == null || (worker.id.equals(run.worker()) && capReached(run).isEmpty()))
          && (!run.isOf(Occasion.Source.BACKFILL) || worker.hasRoomForBackfill());
    }
  }
}
