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
   * A number higher than any before it. It is no lower than the time, so that this holds for a
   * store that has been replaced too. What is read afterwards includes every commit that was in
   * doubt.
   */
  long nextEpoch(long now);

  /** As a server last stored it, if any has. */
  Optional<Timeline> timeline();

  /** If the clock has been set since the last, the times at which retries are due move with it. */
  void setTimeline(Timeline timeline);

  /** Refuses if another server may be leading. */
  void confirmLead();

  /** Why no new run should be stored, if the disk is nearly full. */
  Optional<String> shortage();

  ClusterRules rules();

  void setRules(ClusterRules rules);

  /** The highest id that a run has had, or 0. */
  long lastRunId();

  void commit(RunChanges changes);

  /** The ids of the runs that have not ended, ascending. */
  List<Long> unfinishedRuns();

  Optional<RunRecord> run(long runId);

  /** Newest first. */
  List<RunRecord> runs(RunQuery query, int skip, int limit);

  long count(RunQuery query);

  /**
   * A consistent view of a run, with the jobs updated after a time and all their attempts, but not
   * those at the tasks of plans.
   */
  Optional<StoredRun> load(long runId, long since);

  /** All that a job has had, oldest first. Their attempts are in order of task and number. */
  List<StoredPlan> plans(RunKey run, int job);

  /** What an attempt at a job ran with. They are purged with its log. */
  Optional<AttemptProperties> properties(long runId, int job, int attempt);

  /** How many attempts a task has had. */
  int attemptCount(long runId, int job, int task);

  /** The number of a job's present attempt, which may not have started. */
  int currentAttempt(long runId, int job);

  Optional<RestoreHold> hold();

  void setHold(Optional<RestoreHold> hold);

  /** Whether runs may begin. */
  boolean isAdmitting();

  void setAdmitting(boolean admitting);
}
