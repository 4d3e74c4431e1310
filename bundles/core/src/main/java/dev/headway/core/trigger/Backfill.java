package dev.headway.core.trigger;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.project.TriggerDefinition;
import dev.headway.core.run.RunOptions;
import java.util.List;

/**
 * An order to run a flow for past times.
 *
 * @param id 0 until it is stored
 * @param intervals in the order in which they run; each ends at its logical time
 * @param conditions what each interval waits for
 * @param parallel how many of its runs may go at once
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
    long createTime) {
  /** One that was stored without conditions has none. */
  public Backfill {
    conditions = requireNonNullElse(conditions, List.of());
  }

  /** With no conditions. */
  public Backfill(
      long id,
      long projectId,
      String flow,
      String user,
      RunOptions options,
      String zone,
      List<Interval> intervals,
      Backfills.Choice choice,
      int parallel,
      State state,
      long createTime) {
    this(
        id,
        projectId,
        flow,
        user,
        options,
        List.of(),
        zone,
        intervals,
        choice,
        parallel,
        state,
        createTime);
  }

  /** From one tick up to the next. */
  public record Interval(long start, long end) {}

  /** The last two are final. */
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
        createTime);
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
        createTime);
  }
}
