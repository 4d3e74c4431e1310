package dev.headway.internal.trigger;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.project.TriggerDefinition;
import dev.headway.internal.run.RunOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to run a flow for past times.
 *
 * @param id 0 until it is stored
 * @param intervals in the order in which they run; each ends at its logical time
 * @param conditions what each interval waits for
 * @param parallel how many of its runs may be unfinished at once
 * @param pause the reason, if Headway itself has paused it
 */
public record Backfill(
    long id,
    long projectId,
    String flow,
    String user,
    RunOptions options,
    List<TriggerDefinition.Dependency> conditions,
    String zone,
    List<Interval> intervals,
    Backfills.Choice choice,
    int parallel,
    State state,
    long createTime,
    @Nullable String pause) {

  /** A backfill that was stored without the member {@code conditions} has no conditions. */
  public Backfill {
    conditions = requireNonNullElse(conditions, List.of());
  }

  /** The time from one tick to the next. */
  public record Interval(long start, long end) {}

  /** The state of a backfill. CANCELLED and DONE are final. */
  public enum State {
    RUNNING,
    PAUSED,
    CANCELLED,
    DONE
  }

  public Backfill with(long number, State next) {
    return new Backfill(
        number,
        projectId,
        flow,
        user,
        options,
        conditions,
        zone,
        intervals,
        choice,
        parallel,
        next,
        createTime,
        next == State.PAUSED ? pause : null);
  }

  /** Returns this backfill paused because its user is gone or has lost the right. */
  public Backfill pausedFor(String reason) {
    return with(user, State.PAUSED, reason);
  }

  /**
   * Returns this backfill with a new user. If it was paused because of the previous user, it
   * resumes.
   */
  public Backfill handedTo(String other) {
    return with(other, pause == null ? state : State.RUNNING, null);
  }

  private Backfill with(String owner, State next, @Nullable String reason) {
    return new Backfill(
        id,
        projectId,
        flow,
        owner,
        options,
        conditions,
        zone,
        intervals,
        choice,
        parallel,
        next,
        createTime,
        reason);
  }

  public Backfill withIntervals(List<Interval> others) {
    return new Backfill(
        id,
        projectId,
        flow,
        user,
        options,
        conditions,
        zone,
        others,
        choice,
        parallel,
        state,
        createTime,
        pause);
  }
}
