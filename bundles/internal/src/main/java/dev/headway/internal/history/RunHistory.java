package dev.headway.internal.history;

import dev.headway.core.run.Status;
import dev.headway.internal.trigger.Tick;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Reads the stored runs for charts and statistics. A null set of projects stands for all. */
@ProviderType
public interface RunHistory {
  /** A run that has ended. A run that is retried gets a new end time. */
  record EndedRun(long id, Status status, long endTime) {}

  /**
   * A job that succeeded by running, or that was skipped.
   *
   * @param millis the working time of its last attempt, or -1 if it was skipped
   * @param isWait whether it only waited for a time, a condition or a person
   */
  record JobDuration(String nestedId, long millis, boolean isWait) {}

  /**
   * How much of its flow a run has run.
   *
   * @param jobsNotRun the nodes that were skipped or cancelled, or whose last attempt did not
   *     succeed
   * @param isScheduled whether a tick started it, and not a person or a flow-level retry
   */
  record Coverage(long jobsNotRun, boolean isScheduled) {}

  /** How many of the runs that were submitted in a bucket have a status. */
  record StatusCount(int bucket, Status status, int runs) {}

  /**
   * The ticks of a schedule that are in one bucket and have the same outcome.
   *
   * @param status the status of their runs, or null if they have none
   * @param runId the last of their runs, or -1
   * @param runStart the last start of their runs, or -1
   * @param runEnd the last end of their runs, or -1
   */
  record TickGroup(
      Tick.State state,
      @Nullable Status status,
      int count,
      long firstTime,
      long lastTime,
      long runId,
      long runStart,
      long runEnd) {}

  /** Receives a period. Its end is -1 if it has not ended. */
  interface PeriodVisitor {
    void visit(long start, long end);
  }

  /** Returns a flow's latest ended runs, newest first. */
  List<EndedRun> endedRuns(FlowKey flow, int limit);

  /** Returns the flows with a run that has ended since the time. */
  List<FlowKey> flowsEndedSince(long time);

  /** Returns every flow that has a stored run. */
  List<FlowKey> flows();

  /** Returns the users who have a stored run in the projects. */
  List<String> users(@Nullable Set<Long> projectIds);

  /** Returns the status of a run, or of its last flow-level retry. Empty if it has been purged. */
  Optional<Status> lastStatus(long runId);

  WorkTime workTime(long runId);

  Coverage coverage(long runId);

  List<JobDuration> jobDurations(long runId);

  /** Returns the sum of the times for which an ended run's attempts held slots. */
  long slotMillis(long runId);

  List<StatusCount> countByStatus(@Nullable Set<Long> projectIds, TimeBuckets buckets);

  /** Visits each period since the time in which an attempt held a slot. */
  void forEachSlotUse(long since, PeriodVisitor visitor);

  /**
   * Visits each period that has not ended before the time, in which a job's last attempt was
   * queued.
   */
  void forEachQueueWait(@Nullable Set<Long> projectIds, long since, PeriodVisitor visitor);

  /** Groups a schedule's ticks from the start of the buckets on, oldest first. */
  List<TickGroup> tickGroups(long scheduleId, TimeBuckets buckets);

  /** Returns the ticks since a time that started no run, newest first. */
  List<Tick> skippedTicks(long scheduleId, long since, int limit);
}
