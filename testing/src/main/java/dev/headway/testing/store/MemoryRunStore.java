package dev.headway.testing.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.internal.log.LogKey;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.store.LogStore;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.RunChanges;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.store.StoredPlan;
import dev.headway.internal.store.StoredRun;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Keeps runs in memory, and rejects what would break the database's keys or a log's offsets. */
public final class MemoryRunStore implements RunStore, LogStore {
  private static final Comparator<AttemptRecord> ATTEMPT_ORDER =
      Comparator.<AttemptRecord>comparingInt(attempt -> attempt.id().task().job())
          .thenComparingInt(attempt -> attempt.id().task().task())
          .thenComparingInt(attempt -> attempt.id().number());

  private final Map<Long, RunRecord> runs = new TreeMap<>();
  private final Map<Long, Map<Integer, JobRecord>> jobs = new HashMap<>();
  private final Map<AttemptId, AttemptRecord> attempts = new LinkedHashMap<>();
  private final Map<LogKey, ByteArrayOutputStream> logs = new HashMap<>();
  private final Map<LogKey, Long> lastChunkStarts = new HashMap<>();
  private final Map<LogKey, AttemptProperties> properties = new HashMap<>();
  private final List<Notice> notices = new ArrayList<>();
  private final Map<List<Object>, PlanRecord> plans = new LinkedHashMap<>();
  private boolean admitting = true;
  private long epoch;
  private Optional<RestoreHold> hold = Optional.empty();
  private Optional<Timeline> timeline = Optional.empty();
  private ClusterRules rules = ClusterRules.NONE;
  private Runnable beforeWrite = () -> {};
  private Runnable afterCommit = () -> {};

  /**
   * Sets a hook that runs before each write. A hook that throws simulates a store that cannot be
   * written.
   */
  public synchronized void beforeWrite(Runnable hook) {
    beforeWrite = hook;
  }

  /**
   * Sets a hook that runs after each commit. A hook that throws simulates a commit that succeeds
   * but reports an error.
   */
  public synchronized void afterCommit(Runnable hook) {
    afterCommit = hook;
  }

  @Override
  public synchronized Optional<Timeline> timeline() {
    return timeline;
  }

  @Override
  public synchronized void setTimeline(Timeline latest) {
    timeline = Optional.of(latest);
  }

  @Override
  public synchronized Optional<RestoreHold> hold() {
    return hold;
  }

  @Override
  public synchronized void setHold(Optional<RestoreHold> next) {
    hold = next;
  }

  /** Puts the store into the state that a restore leaves it in. */
  public synchronized void markRestored() {
    hold = Optional.of(new RestoreHold(0, lastRunId(), Set.of()));
    attempts.replaceAll(
        (id, old) ->
            new AttemptRecord(
                id,
                old.version(),
                old.worker(),
                "",
                old.status(),
                old.startTime(),
                old.endTime(),
                old.exitCode(),
                old.log(),
                old.details(),
                old.facts(),
                old.deferred()));
  }

  @Override
  public void confirmLeadership() {}

  @Override
  public boolean isFull() {
    return false;
  }

  @Override
  public Optional<String> diskShortage() {
    return Optional.empty();
  }

  @Override
  public synchronized ClusterRules rules() {
    return rules;
  }

  @Override
  public synchronized void setRules(ClusterRules changed) {
    rules = changed;
  }

  @Override
  public synchronized long nextEpoch(long now) {
    beforeWrite.run();
    return ++epoch;
  }

  @Override
  public synchronized long lastRunId() {
    return runs.keySet().stream().mapToLong(id -> id).max().orElse(0);
  }

  @Override
  public synchronized void commit(RunChanges changes) {
    beforeWrite.run();
    for (RunRecord run : changes.submissions()) {
      constraint(jobs.put(run.id(), new TreeMap<>()) == null, "a run's id is new", run);
    }
    for (RunRecord run : changes.runs()) {
      constraint(jobs.containsKey(run.id()), "a run was submitted", run);
      runs.put(run.id(), run);
    }
    changes.jobs().forEach(job -> jobsOf(job.runId()).put(job.job(), job));
    changes
        .plans()
        .forEach(
            plan ->
                plans.put(
                    List.of(plan.owner().run(), plan.owner().task().job(), plan.firstTask()),
                    plan));
    for (AttemptRecord attempt : changes.attempts()) {
      AttemptId id = attempt.id();
      constraint(jobsOf(id.run().id()).containsKey(id.task().job()), "its job is stored", id);
      attempts.merge(id, attempt, (old, latest) -> withLog(latest, old.log()));
    }
    changes
        .runLogs()
        .forEach(text -> write(LogKey.ofRun(text.runId()), text.offset(), text.text()));
    changes.lastChunks().forEach(this::append);
    changes
        .lastLogLines()
        .forEach(
            (id, line) -> {
              LogPosition end = requireNonNull(attempts.get(id)).log();
              append(
                  id,
                  new LogChunk(
                      end,
                      new LogPosition(end.source(), end.length() + line.getBytes(UTF_8).length),
                      line));
            });
    changes.properties().forEach((id, given) -> properties.putIfAbsent(LogKey.of(id), given));
    notices.addAll(changes.notices());
    afterCommit.run();
  }

  @Override
  public synchronized Map<AttemptId, LogPosition> append(List<Output> outputs) {
    beforeWrite.run();
    Map<AttemptId, LogPosition> ends = new HashMap<>();
    for (Output output : outputs) {
      AttemptRecord attempt = attempts.get(output.attempt());
      if (attempt != null
          && attempt.status() == Status.RUNNING
          && attempt.worker().equals(output.worker())) {
        boolean fits = attempt.log().equals(output.chunk().from());
        if (fits) {
          append(attempt.id(), output.chunk());
        }
        ends.put(attempt.id(), fits ? output.chunk().to() : attempt.log());
      }
    }
    return ends;
  }

  private void append(AttemptId id, LogChunk chunk) {
    write(LogKey.of(id), chunk.from().length(), chunk.text());
    attempts.computeIfPresent(id, (key, attempt) -> withLog(attempt, chunk.to()));
  }

  private void write(LogKey key, long offset, String text) {
    ByteArrayOutputStream log = logs.computeIfAbsent(key, any -> new ByteArrayOutputStream());
    if (text.isEmpty()) {
      return;
    }
    if (Long.valueOf(offset).equals(lastChunkStarts.put(key, offset))) {
      byte[] before = log.toByteArray();
      log.reset();
      log.write(before, 0, (int) offset);
    }
    constraint(offset == log.size(), "text goes at the end of its log", key);
    log.writeBytes(text.getBytes(UTF_8));
  }

  private static AttemptRecord withLog(AttemptRecord attempt, LogPosition log) {
    return new AttemptRecord(
        attempt.id(),
        attempt.version(),
        attempt.worker(),
        attempt.workerBoot(),
        attempt.status(),
        attempt.startTime(),
        attempt.endTime(),
        attempt.exitCode(),
        log,
        attempt.details(),
        attempt.facts(),
        attempt.deferred());
  }

  private static void constraint(boolean holds, String rule, Object record) {
    if (!holds) {
      throw new AssertionError("The store requires that " + rule + ": " + record);
    }
  }

  @Override
  public synchronized List<Long> unfinishedRuns() {
    return runs.values().stream()
        .filter(run -> run.progress().endTime() == -1)
        .map(RunRecord::id)
        .toList();
  }

  @Override
  public synchronized Optional<RunRecord> run(long runId) {
    return Optional.ofNullable(runs.get(runId));
  }

  @Override
  public synchronized Optional<StoredRun> load(long runId, long since) {
    return run(runId)
        .map(
            run ->
                new StoredRun(
                    run,
                    jobsOf(runId).values().stream()
                        .filter(job -> job.updateTime() > since)
                        .toList(),
                    attempts.values().stream()
                        .filter(
                            attempt ->
                                attempt.id().run().id() == runId
                                    && attempt.id().task().task() == 0
                                    && job(attempt.id()).updateTime() > since)
                        .sorted(ATTEMPT_ORDER)
                        .toList()));
  }

  @Override
  public synchronized int currentAttempt(long runId, int job) {
    JobRecord stored = jobsOf(runId).get(job);
    return stored == null ? 0 : stored.attempt();
  }

  @Override
  public synchronized byte[] read(LogKey log, long offset, int length) {
    byte[] all = logs.getOrDefault(log, new ByteArrayOutputStream()).toByteArray();
    int from = (int) Math.min(offset, all.length);
    return Arrays.copyOfRange(all, from, from + Math.min(length, all.length - from));
  }

  @Override
  public long length(LogKey log) {
    return read(log, 0, Integer.MAX_VALUE).length;
  }

  @Override
  public synchronized boolean isAdmitting() {
    return admitting;
  }

  @Override
  public synchronized void setAdmitting(boolean may) {
    admitting = may;
  }

  @Override
  public synchronized List<RunRecord> runs(RunQuery query, int skip, int limit) {
    return runs.values().stream()
        .filter(run -> matches(query, run.summary()))
        .sorted(Comparator.comparingLong(RunRecord::id).reversed())
        .skip(skip)
        .limit(limit)
        .toList();
  }

  private static boolean matches(RunQuery query, RunSummary run) {
    return (query.projectIds() == null || query.projectIds().contains(run.projectId()))
        && (query.flows().isEmpty() || query.flows().contains(run.flow()))
        && (query.statuses().isEmpty() || query.statuses().contains(run.status()))
        && (query.users().isEmpty() || query.users().contains(run.submitUser()))
        && run.id() < query.before()
        && run.submitTime() >= query.period().from()
        && (query.period().until() < 0 || run.submitTime() < query.period().until())
        && (run.endTime() < 0 || run.endTime() >= query.period().activeFrom())
        && (query.backfill() < 0
            || (run.occasion().source() == Occasion.Source.BACKFILL
                && run.occasion().originId() == query.backfill()
                && run.retriedAs() < 0));
  }

  @Override
  public long count(RunQuery query) {
    return runs(query, 0, Integer.MAX_VALUE).size();
  }

  public synchronized List<Notice> notices() {
    return List.copyOf(notices);
  }

  public synchronized JobRecord job(AttemptId attempt) {
    return requireNonNull(jobsOf(attempt.run().id()).get(attempt.task().job()));
  }

  private Map<Integer, JobRecord> jobsOf(long runId) {
    return requireNonNull(jobs.get(runId));
  }

  public synchronized List<AttemptRecord> attempts() {
    return List.copyOf(attempts.values());
  }

  public synchronized LogPosition logPosition(AttemptId attempt) {
    return requireNonNull(attempts.get(attempt)).log();
  }

  public String text(LogKey log) {
    return new String(read(log, 0, Integer.MAX_VALUE), UTF_8);
  }

  @Override
  public boolean isPurged(long runId) {
    return false;
  }

  @Override
  public synchronized List<StoredPlan> plans(RunKey run, int job) {
    return plans.values().stream()
        .filter(plan -> plan.owner().run().equals(run) && plan.owner().task().job() == job)
        .map(
            plan ->
                new StoredPlan(
                    plan,
                    attempts.values().stream()
                        .filter(
                            attempt ->
                                attempt.id().run().equals(run)
                                    && attempt.id().task().job() == job
                                    && attempt.id().task().task() >= plan.firstTask()
                                    && attempt.id().task().task() < plan.nextTask())
                        .sorted(ATTEMPT_ORDER)
                        .toList()))
        .toList();
  }

  @Override
  public synchronized int attemptCount(long runId, int job, int task) {
    return (int)
        attempts.keySet().stream()
            .filter(
                id -> id.run().id() == runId && id.task().job() == job && id.task().task() == task)
            .count();
  }

  @Override
  public synchronized Optional<AttemptProperties> properties(long runId, int job, int attempt) {
    return Optional.ofNullable(properties.get(new LogKey(runId, job, 0, attempt)));
  }
}
