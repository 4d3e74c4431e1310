package dev.headway.internal.trigger;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of a flow's intervals, by the days of their logical times.
 *
 * @param schedule the schedule whose ticks these are, or null for each midnight
 * @param days the days that have a tick which is due, oldest first
 * @param from the first day that was read. It is later than the one asked for if there are too many
 *     ticks
 */
public record FlowCalendar(
    @Nullable String schedule, String zone, LocalDate from, LocalDate to, List<Day> days) {

  /** The state of one tick's interval. */
  public enum State {
    DONE,
    /** It has a run that has not ended, or its tick waits for conditions. */
    IN_PROGRESS,
    FAILED,
    /** It should have had a run, and has none, or none that did all its jobs. */
    MISSING,
    /** It has no run, and is outside the time in which the flow was scheduled. */
    UNSCHEDULED
  }

  /**
   * One day.
   *
   * @param ticks the number of its ticks in each state
   * @param runId the latest run of a tick that failed, or else of any tick; or -1
   */
  public record Day(LocalDate date, Map<State, Integer> ticks, long runId) {
    public int count(State state) {
      return ticks.getOrDefault(state, 0);
    }
  }
}
