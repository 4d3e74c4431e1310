package dev.headway.internal.store;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Stores schedules, their ticks, posted events and backfills. A tick that starts a run is stored
 * through {@link RunChanges}.
 */
@ProviderType
public interface TriggerStore {
  /**
   * A run, with the logical time and interval that it covers.
   *
   * @param root the first of its series of flow-level retries, or -1
   * @param disabled the nested ids that its options skip
   * @param values its parameters, and its node properties under keys of the form {@code job:key}
   * @param isUndated whether it was started by hand without a logical time
   * @param succeededPastFailure whether it succeeded although one of its jobs failed or was killed
   */
  record TimedRun(
      long id,
      Status status,
      Occasion occasion,
      int version,
      long root,
      List<String> disabled,
      Map<String, String> values,
      boolean isUndated,
      boolean succeededPastFailure) {
    public boolean hasFailed() {
      return status == Status.FAILED || status == Status.KILLED;
    }
  }

  /** The status of a job or an embedded flow in a run. */
  record NodeOutcome(String nestedId, Status status, boolean carriesFailure) {}

  /**
   * Returns all schedules, sorted by id. The {@code since} of each is no earlier than its last
   * tick.
   */
  List<Schedule> schedules();

  /** Whether there is a {@link RestoreHold}. */
  boolean isHeld();

  /** The options of each of a flow's schedules. */
  List<RunOptions> optionsOfSchedules(long projectId, String flow);

  /** Stores a schedule, and returns it with its id. */
  Schedule put(Schedule schedule);

  /** Replaces a schedule, and queues the notices in the same transaction. */
  void put(Schedule schedule, List<Notice> notices);

  /** Deletes a schedule and its ticks. */
  void delete(long scheduleId);

  /**
   * Stores ticks, and queues the notices in the same transaction. Refuses to change a tick that is
   * no longer waiting.
   */
  void put(List<Tick> ticks, List<Notice> notices);

  /** Stores ticks, and queues no notices. */
  default void put(List<Tick> ticks) {
    put(ticks, List.of());
  }

  /** Returns the ticks that started no run, among a schedule's latest ticks, newest first. */
  List<Tick> skippedTicks(long scheduleId, int latest);

  /** Returns a schedule's ticks before a time, newest first. */
  List<Tick> ticks(long scheduleId, long before, int limit);

  /**
   * Undoes ticks that fired while the clock was wrongly ahead. Deletes the ticks due after {@code
   * time} that were recorded at or after {@code recordedFrom}, so that they fire again, and frees
   * the events that they claimed. Each schedule keeps its ticks up to the last one that has a run
   * and is due no later than {@code keptUntil}.
   */
  void deleteTicksAfter(long time, long recordedFrom, long keptUntil);

  /**
   * Marks the runs that were submitted after {@code submittedAfter} and whose intervals end after
   * {@code endsAfter}, so that {@link #runs} omits them. They ran too early because the clock was
   * ahead. The time at which a run's tick was recorded counts too, because the clock can be set
   * back between taking the tick and submitting its run.
   */
  void markPremature(long submittedAfter, long endsAfter);

  /** Returns the waiting ticks of all schedules, oldest first. */
  List<Tick> waitingTicks();

  /** The tick whose deadline is the earliest. */
  Optional<Tick> nextDeadline();

  /** Clears a tick's deadline, and queues the notices in the same transaction. */
  void clearDeadline(Tick tick, List<Notice> notices);

  /**
   * Returns the projects whose schedules have not yet been updated for their latest upload, or for
   * their deletion.
   */
  List<Long> projectsToSync();

  void setSyncedVersion(long projectId, int version);

  /** Adds an event, and deletes the events from before {@code keepFrom}. */
  void addEvent(long projectId, String name, String payload, long time, long keepFrom);

  /** A posted event, and whether the tick in the query has claimed it. */
  record PostedEvent(long id, String payload, boolean isFromKafka, boolean isClaimed) {}

  /** Returns the id of the last posted event, or 0. */
  long lastEventId();

  /**
   * Returns the events posted since a tick's interval began, oldest first. Events that the
   * schedule's other ticks have claimed are omitted.
   *
   * @param source the Kafka subscription whose events are included, or the empty string
   */
  List<PostedEvent> events(long projectId, String name, String source, Occasion tick);

  void claim(long eventId, Occasion tick);

  /**
   * Returns a flow's runs whose intervals end after {@code endsAfter} and by {@code endsBy}, and
   * start before {@code startsBefore}, sorted by id.
   */
  List<TimedRun> runs(long projectId, String flow, long endsAfter, long endsBy, long startsBefore);

  /** Returns a flow's runs from an id on, sorted by id. */
  List<TimedRun> runsFrom(long projectId, String flow, long firstId, int limit);

  /** Returns the statuses of a run's nodes. A node that is still READY is omitted. */
  List<NodeOutcome> outcomes(long runId);

  /**
   * Whether a schedule or a backfill has run the flow for an interval that ends by the given time.
   */
  boolean hasTimedRunBy(long projectId, String flow, long time);

  /** Stores a backfill, and returns it with its id. */
  Backfill put(Backfill backfill);

  /** Replaces a backfill, and queues the notices in the same transaction. */
  void put(Backfill backfill, List<Notice> notices);

  Optional<Backfill> backfill(long id);

  /** Lists the backfills of the projects, newest first. */
  List<Backfill> backfills(Set<Long> projectIds, long before, int limit);

  /** Returns the backfills that are running or paused. */
  List<Backfill> openBackfills();

  /**
   * Counts a backfill's runs by status. Runs that a flow-level retry has replaced are not counted.
   */
  Map<Status, Integer> countRuns(long backfillId);

  List<Long> unfinishedRuns(long backfillId);
}
