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
 * Schedules, their ticks, posted events and backfills. A tick that starts a run arrives with {@link
 * RunChanges}.
 */
@ProviderType
public interface TriggerStore {
  /**
   * A run, by the time that it stands for.
   *
   * @param root the first of its series of flow-level retries, or -1
   * @param disabled the nested ids that its options skip
   * @param values its parameters, and as {@code job:key} its properties for single nodes
   * @param isUndated whether somebody started it for the present, without naming a logical time
   * @param succeededPastFailure whether it succeeded though one of its jobs failed or was killed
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

  /** How a job or an embedded flow of a run stands. */
  record NodeOutcome(String nestedId, Status status, boolean carriesFailure) {}

  /** By id. Each one's {@code since} is no earlier than its last tick. */
  List<Schedule> schedules();

  /** Whether there is a {@link RestoreHold}. */
  boolean isHeld();

  /** The options of each of a flow's schedules. */
  List<RunOptions> optionsOfSchedules(long projectId, String flow);

  /** Returns it with its id. */
  Schedule put(Schedule schedule);

  /** Replaces one, and queues the notices in the same transaction. */
  void put(Schedule schedule, List<Notice> notices);

  /** With its ticks. */
  void delete(long scheduleId);

  /**
   * Queues the notices in the same transaction. Refuses to change a tick that is no longer waiting.
   */
  void put(List<Tick> ticks, List<Notice> notices);

  /** With no notices. */
  default void put(List<Tick> ticks) {
    put(ticks, List.of());
  }

  /** Those that started no run, among a schedule's latest ticks. Newest first. */
  List<Tick> skippedTicks(long scheduleId, int latest);

  /** Newest first. */
  List<Tick> ticks(long scheduleId, long before, int limit);

  /**
   * Erases the ticks after a time that were recorded from another on, so that they come again, and
   * frees the events that they claimed. A schedule keeps those up to the last that has a run and is
   * no later than {@code keptUntil}.
   */
  void forgetTicksAfter(long time, long recordedFrom, long keptUntil);

  /** Has {@link #runs} leave out those with such a time of submission and such an interval. */
  void markPremature(long submittedAfter, long endsAfter);

  /** Oldest first. */
  List<Tick> waitingTicks();

  /** The tick whose deadline is the earliest. */
  Optional<Tick> nextDeadline();

  /** Takes the deadline away, and queues the notices, in one transaction. */
  void settleDeadline(Tick tick, List<Notice> notices);

  /** The projects whose schedules have not followed their latest upload, or their deletion. */
  List<Long> unfollowedProjects();

  void setFollowed(long projectId, int version);

  /** Also drops the events from before {@code keepFrom}. */
  void addEvent(long projectId, String name, String payload, long time, long keepFrom);

  /** A posted event, and whether the tick that asks has claimed it. */
  record Event(long id, String payload, boolean isClaimed) {}

  /** Or 0. */
  long lastEventId();

  /**
   * Those posted since a tick's interval began, but for those that the schedule's other ticks have
   * claimed. Oldest first.
   */
  List<Event> events(long projectId, String name, Occasion tick);

  void claim(long eventId, Occasion tick);

  /** Those of a flow whose intervals have such an end and such a start. By id. */
  List<TimedRun> runs(long projectId, String flow, long endsAfter, long endsBy, long startsBefore);

  /** A node that is still READY has none. */
  List<NodeOutcome> outcomes(long runId);

  /** Whether a schedule or a backfill has run the flow for an interval that ends by then. */
  boolean hasTimedRunBy(long projectId, String flow, long time);

  /** Returns it with its id. */
  Backfill put(Backfill backfill);

  /** Replaces one, and queues the notices in the same transaction. */
  void put(Backfill backfill, List<Notice> notices);

  Optional<Backfill> backfill(long id);

  /** Newest first. */
  List<Backfill> backfills(Set<Long> projectIds, long before, int limit);

  /** Those that are running or paused. */
  List<Backfill> openBackfills();

  /**
   * How many of a backfill's runs stand at each status, leaving out those that a flow-level retry
   * has replaced.
   */
  Map<Status, Integer> countRuns(long backfillId);

  List<Long> unfinishedRuns(long backfillId);
}
