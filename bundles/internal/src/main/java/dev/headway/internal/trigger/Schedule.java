package dev.headway.internal.trigger;

import dev.headway.core.project.TriggerDefinition;
import dev.headway.core.user.Right;
import dev.headway.internal.run.RunOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a flow at set times, in its latest version and as one user.
 *
 * @param id 0 until it is stored
 * @param name distinguishes it from the flow's other schedules
 * @param conditions what each tick waits for
 * @param deadline a time of day by which each tick's run should have succeeded
 * @param pause the reason, if it is paused
 * @param since it handles only the ticks after this time
 */
public record Schedule(
    long id,
    long projectId,
    String flow,
    String name,
    String user,
    Timing timing,
    RunOptions options,
    Missed missed,
    List<TriggerDefinition.Dependency> conditions,
    long maxWaitMillis,
    @Nullable String deadline,
    @Nullable String pause,
    long since) {
  /** The name of the schedule that Azkaban's routes work on. */
  public static final String DEFAULT = "default";

  /** The name of the schedule that a flow's own file declares. */
  public static final String DECLARED = "trigger";

  /**
   * The pause reason of a schedule that has never been active. Such a schedule has missed no ticks,
   * because another scheduler may have been running the flow.
   */
  public static final String CREATED_PAUSED = "It was created paused.";

  /**
   * The start of the pause reason when the user is gone or has lost the right. Stored pauses are
   * recognised by this text, so it must not change.
   */
  public static final String OWNERLESS_PAUSE_PREFIX = "It was paused because ";

  /**
   * Which of the ticks that passed while the server was down, or the schedule paused, still get a
   * run.
   */
  public enum Missed {
    NONE,
    LATEST,
    ALL
  }

  /** Returns this schedule paused, or resumed if the reason is null. */
  public Schedule withPause(@Nullable String reason) {
    return new Schedule(
        id,
        projectId,
        flow,
        name,
        user,
        timing,
        options,
        missed,
        conditions,
        maxWaitMillis,
        deadline,
        reason,
        since);
  }

  /** Whether it is paused because its user is gone, or has lost the right. */
  public boolean isOwnerless() {
    return pause != null && pause.startsWith(OWNERLESS_PAUSE_PREFIX);
  }

  /**
   * Returns the rights of which the schedule's user must keep at least one. WRITE is enough for a
   * declared schedule, because an upload created it.
   */
  public List<Right> rightsOfUser() {
    return name.equals(DECLARED) ? List.of(Right.WRITE, Right.SCHEDULE) : List.of(Right.SCHEDULE);
  }

  public Schedule withUser(String other) {
    return new Schedule(
        id,
        projectId,
        flow,
        name,
        other,
        timing,
        options,
        missed,
        conditions,
        maxWaitMillis,
        deadline,
        pause,
        since);
  }

  public Schedule withOptions(RunOptions others) {
    return new Schedule(
        id,
        projectId,
        flow,
        name,
        user,
        timing,
        others,
        missed,
        conditions,
        maxWaitMillis,
        deadline,
        pause,
        since);
  }

  public Schedule withConditions(List<TriggerDefinition.Dependency> others) {
    return new Schedule(
        id,
        projectId,
        flow,
        name,
        user,
        timing,
        options,
        missed,
        others,
        maxWaitMillis,
        deadline,
        pause,
        since);
  }

  public Schedule withTiming(Timing other) {
    return new Schedule(
        id,
        projectId,
        flow,
        name,
        user,
        other,
        options,
        missed,
        conditions,
        maxWaitMillis,
        deadline,
        pause,
        since);
  }

  public Schedule storedAs(long number, long from) {
    return new Schedule(
        number,
        projectId,
        flow,
        name,
        user,
        timing,
        options,
        missed,
        conditions,
        maxWaitMillis,
        deadline,
        pause,
        from);
  }
}
