package dev.headway.jobtracker.run;

import static java.util.Objects.requireNonNull;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.DeferredWork;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The deferred jobs, indexed so that those which only wait cost no time. */
public final class DeferredJobs {
  private final Map<AttemptId, DeferredJob> byId = new LinkedHashMap<>();

  /** No inner map is empty. */
  private final Map<Run, Map<JobState, DeferredJob>> byRun = new HashMap<>();

  private final Map<Long, DeferredJob> byCalledRun = new HashMap<>();
  private final Set<DeferredJob> unprepared = new LinkedHashSet<>();
  private final NavigableSet<DeferredJob> timers =
      new TreeSet<>(
          Comparator.comparingLong(DeferredJob::nextTime)
              .thenComparingLong(job -> job.id().run().id())
              .thenComparingInt(job -> job.id().task().job()));

  /** The jobs that may have to end, because they or the runs that they called have changed. */
  private final Set<DeferredJob> toReview = new LinkedHashSet<>();

  public void add(DeferredJob job) {
    byId.put(job.id(), job);
    byRun.computeIfAbsent(job.run(), run -> new HashMap<>()).put(job.job(), job);
    if (job.nextTime() < Long.MAX_VALUE) {
      timers.add(job);
    }
    index(job);
  }

  /** Changes how far a job has got, and returns the record to store. */
  public AttemptRecord update(DeferredJob job, DeferredWork changed) {
    unindex(job);
    AttemptRecord record = job.update(changed);
    index(job);
    return record;
  }

  public void remove(DeferredJob job) {
    byId.remove(job.id());
    byRun.computeIfPresent(
        job.run(), (run, jobs) -> jobs.remove(job.job(), job) && jobs.isEmpty() ? null : jobs);
    timers.remove(job);
    unindex(job);
  }

  private void index(DeferredJob job) {
    if (job.needsPreparation()) {
      unprepared.add(job);
    }
    if (job.work().calledRun() >= 0) {
      byCalledRun.put(job.work().calledRun(), job);
    }
    toReview.add(job);
  }

  private void unindex(DeferredJob job) {
    unprepared.remove(job);
    byCalledRun.remove(job.work().calledRun());
    toReview.remove(job);
  }

  /**
   * Takes note of a node's new status. Nothing is decided here, because the transition that changed
   * it has more effects to carry out.
   */
  public void changed(Run run, JobState node) {
    if (byId.isEmpty()) {
      return;
    }
    DeferredJob affected =
        node.node.isTop()
            ? byCalledRun.get(run.key().id())
            : byRun.getOrDefault(run, Map.of()).get(node);
    if (affected != null) {
      toReview.add(affected);
    }
  }

  /** Marks the jobs whose time has come for review. */
  public void releaseTimers(long now) {
    while (nextTimer() <= now) {
      toReview.add(requireNonNull(timers.pollFirst()));
    }
  }

  public long nextTimer() {
    return timers.isEmpty() ? Long.MAX_VALUE : timers.first().nextTime();
  }

  public boolean hasReviews() {
    return !toReview.isEmpty();
  }

  public DeferredJob takeReview() {
    DeferredJob next = toReview.iterator().next();
    toReview.remove(next);
    return next;
  }

  /** Finds a job that still waits, and is not being killed. */
  public Optional<DeferredJob> findWaiting(AttemptId id) {
    return Optional.ofNullable(byId.get(id))
        .filter(job -> job.isCurrent() && job.job().status == Status.RUNNING);
  }

  public Collection<DeferredJob> all() {
    return byId.values();
  }

  public Collection<DeferredJob> of(Run run) {
    return byRun.getOrDefault(run, Map.of()).values();
  }

  public Collection<DeferredJob> unprepared() {
    return unprepared;
  }
}
