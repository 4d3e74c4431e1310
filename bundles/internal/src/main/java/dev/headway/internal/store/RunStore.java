package dev.headway.internal.store;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.time.Timeline;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Runs, with their jobs and attempts. Only the JobTracker writes them. */
@ProviderType
public interface RunStore {
  /**
   * Returns an epoch that is higher than any earlier one. It is at least the current time, so it
   * also increases when the store has been replaced. Reads made afterwards see every earlier commit
   * whose outcome was unknown.
   */
  long nextEpoch(long now);

  /** Returns the clock's timeline as a server last stored it, if any server has. */
  Optional<Timeline> timeline();

  /**
   * Stores the timeline. If the clock has been set since the last call, the due times of retries
   * are shifted by the same amount.
   */
  void setTimeline(Timeline timeline);

  /** Throws a refusal if another server may have become the leader. */
  void confirmLeadership();

  /** Returns the reason why no new run should be stored, if the disk is nearly full. */
  Optional<String> diskShortage();

  ClusterRules rules();

  void setRules(ClusterRules rules);

  /** The highest id that a run has had, or 0. */
  long lastRunId();

  void commit(RunChanges changes);

  /** The ids of the runs that have not ended, ascending. */
  List<Long> unfinishedRuns();

  Optional<RunRecord> run(long runId);

  /** Lists the matching runs, newest first. */
  List<RunRecord> runs(RunQuery query, int skip, int limit);

  long count(RunQuery query);

  /**
   * Returns a consistent view of a run, with the jobs updated after a time and all their attempts.
   * Attempts at the tasks of plans are not included.
   */
  Optional<StoredRun> load(long runId, long since);

  /**
   * Returns all of a job's plans, oldest first. Their attempts are ordered by task and attempt
   * number.
   */
  List<StoredPlan> plans(RunKey run, int job);

  /** Returns the properties that an attempt at a job ran with. They are purged with its log. */
  Optional<AttemptProperties> properties(long runId, int job, int attempt);

  /** How many attempts a task has had. */
  int attemptCount(long runId, int job, int task);

  /** Returns the number of a job's current attempt, which may not have started. */
  int currentAttempt(long runId, int job);

  Optional<RestoreHold> hold();

  void setHold(Optional<RestoreHold> hold);

  /** Whether runs may begin. */
  boolean isAdmitting();

  void setAdmitting(boolean admitting);
}
