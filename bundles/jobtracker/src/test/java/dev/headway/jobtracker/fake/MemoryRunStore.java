package dev.headway.jobtracker.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.notice.Notice;
import dev.headway.core.run.AttemptProperties;
import dev.headway.core.run.RunQuery;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.JobRecord;
import dev.headway.core.store.LogKey;
import dev.headway.core.store.PlanRecord;
import dev.headway.core.store.RestoreHold;
import dev.headway.core.store.RunChanges;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.RunStore;
import dev.headway.core.store.StoredPlan;
import dev.headway.core.store.StoredRun;
import dev.headway.core.time.Timeline;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.RunKey;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Keeps runs in memory, and rejects what would break the database's keys or a log's offsets. */
public final class MemoryRunStore implements RunStore {
  private final Map<Long, RunRecord> runs = new TreeMap<>();
  private final Map<Long, Map<Integer, JobRecord>> jobs = new HashMap<>();
  private final Map<AttemptId, AttemptRecord> attempts = new LinkedHashMap<>();
  private final Map<LogKey, ByteArrayOutputStream> logs = new HashMap<>();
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

  /** A hook that throws makes a store that cannot be written. */
  public synchronized void beforeWrite(Runnable hook) {
    beforeWrite = hook;
  }

  /** A hook that throws makes a store that commits, but fails to say so. */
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

  /** As a restore leaves it. */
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
                old.facts()));
  }

  @Override
  public void confirmLead() {}

  @Override
  public boolean isFull() {
    return false;
  }

  @Override
  public Optional<String> shortage() {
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
    changes.jobs().forEach(job -> jobs.get(job.runId()).put(job.job(), job));
    changes
        .plans()
        .forEach(
            plan ->
                plans.put(
                    List.of(plan.owner().run(), plan.owner().task().job(), plan.firstTask()),
                    plan));
    for (AttemptRecord attempt : changes.attempts()) {
      AttemptId id = attempt.id();
      constraint(jobs.get(id.run().id()).containsKey(id.task().job()), "its job is stored", id);
      attempts.put(id, attempt);
    }
    for (RunChanges.LogAppend append : changes.logs()) {
      ByteArrayOutputStream log =
          logs.computeIfAbsent(append.log(), key -> new ByteArrayOutputStream());
      constraint(append.offset() == log.size(), "text goes at the end of its log", append);
      log.writeBytes(append.text().getBytes(UTF_8));
    }
    changes.properties().forEach((id, given) -> properties.putIfAbsent(LogKey.of(id), given));
    notices.addAll(changes.notices());
    afterCommit.run();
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
                    jobs.get(runId).values().stream()
                        .filter(job -> job.updateTime() > since)
                        .toList(),
                    attempts.values().stream()
                        .filter(
                            attempt ->
                                attempt.id().run().id() == runId
                                    && attempt.id().task().task() == 0
                                    && job(attempt.id()).updateTime() > since)
                        .toList()));
  }

  @Override
  public synchronized int currentAttempt(long runId, int job) {
    JobRecord stored = jobs.get(runId).get(job);
    return stored == null ? 0 : stored.attempt();
  }

  @Override
  public synchronized byte[] readLog(LogKey log, long offset, int length) {
    byte[] all = logs.getOrDefault(log, new ByteArrayOutputStream()).toByteArray();
    int from = (int) Math.min(offset, all.length);
    return Arrays.copyOfRange(all, from, from + Math.min(length, all.length - from));
  }

  @Override
  public long logLength(LogKey log) {
    return readLog(log, 0, Integer.MAX_VALUE).length;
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
  public List<RunRecord> runs(RunQuery query, int skip, int limit) {
    throw new UnsupportedOperationException("Queries are tested on the real store.");
  }

  @Override
  public long count(RunQuery query) {
    return runs(query, 0, Integer.MAX_VALUE).size();
  }

  public synchronized List<Notice> notices() {
    return List.copyOf(notices);
  }

  public synchronized JobRecord job(AttemptId attempt) {
    return jobs.get(attempt.run().id()).get(attempt.task().job());
  }

  public synchronized List<AttemptRecord> attempts() {
    return List.copyOf(attempts.values());
  }

  public String text(LogKey log) {
    return new String(readLog(log, 0, Integer.MAX_VALUE), UTF_8);
  }

  @Override
  public boolean areLogsPurged(long runId) {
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
