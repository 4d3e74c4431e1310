package dev.headway.application.history;

import dev.headway.application.ScheduleService;
import dev.headway.core.run.Status;
import dev.headway.internal.history.FlowKey;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.history.TimeBuckets;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the past and coming ticks of schedules as periods to draw. Ticks that are too close to tell
 * apart are merged, so the size of a reply does not depend on how often a schedule ticks.
 */
public final class TimelineService {
  /** Into how many buckets the past is divided, and the future. */
  private static final int RESOLUTION = 200;

  private static final int LOAD_BUCKETS = 48;

  /** The number of a bucket's coming ticks is estimated from the pace of this many. */
  private static final int MAX_COUNTED_TICKS = 30;

  private static final int MAX_SKIPPED_TICKS = 20;

  /**
   * One tick, or several neighbours with the same outcome.
   *
   * @param state null for coming ticks
   * @param status the status of their runs, or null if they have none
   * @param until for one run, its start plus its working time, or plus the usual one
   * @param runId the last of their runs, or -1
   */
  public record Mark(
      Tick.@Nullable State state,
      @Nullable Status status,
      int count,
      long firstTime,
      long lastTime,
      long from,
      long until,
      long runId) {

    private Mark and(Mark later) {
      return new Mark(
          state,
          status,
          count + later.count,
          firstTime,
          later.lastTime,
          firstTime,
          later.lastTime,
          Math.max(runId, later.runId));
    }
  }

  /** The time that a timeline shows, which is the same on both sides of the present. */
  public record Window(long now, long millis) {
    TimeBuckets past() {
      return new TimeBuckets(now - millis, millis / RESOLUTION, RESOLUTION);
    }

    TimeBuckets future() {
      return new TimeBuckets(now, millis / RESOLUTION, RESOLUTION);
    }

    public TimeBuckets load() {
      return new TimeBuckets(now, millis / LOAD_BUCKETS, LOAD_BUCKETS);
    }
  }

  private final ScheduleService schedules;
  private final RunHistory history;
  private final DurationStatistics statistics;

  public TimelineService(
      ScheduleService schedules, RunHistory history, DurationStatistics statistics) {
    this.schedules = schedules;
    this.history = history;
    this.statistics = statistics;
  }

  /** Returns the past ticks, and then the coming ones. */
  public List<Mark> marks(ScheduleService.ScheduleDetails details, Window window) {
    long usual = usualMillis(details);
    return merge(
        Stream.concat(
                history.tickGroups(details.schedule().id(), window.past()).stream()
                    .map(group -> markOf(group, window.now())),
                coming(details, window.future(), usual).stream())
            .toList(),
        window.past().width() * 3 / 2);
  }

  /** Returns the latest ticks that started no run, newest first. */
  public List<ScheduleService.TickDetails> skipped(
      ScheduleService.ScheduleDetails details, Window window) {
    return schedules.describe(
        details,
        history.skippedTicks(details.schedule().id(), window.past().from(), MAX_SKIPPED_TICKS));
  }

  /** Returns how many slots the coming runs should use on average in each bucket of the load. */
  public double[] load(List<ScheduleService.ScheduleDetails> all, Window window) {
    double[] slots = new double[LOAD_BUCKETS];
    for (ScheduleService.ScheduleDetails details : all) {
      List<Mark> coming = coming(details, window.future(), 0);
      if (!coming.isEmpty()) {
        long usual = Math.max(1, usualMillis(details));
        double slotMillis = statistics.usualSlotMillis(flowOf(details)).orElse(0L);
        for (Mark mark : coming) {
          long end = mark.lastTime() + usual;
          window
              .load()
              .add(
                  slots,
                  mark.firstTime(),
                  end,
                  mark.count() * slotMillis / (end - mark.firstTime()));
        }
      }
    }
    return slots;
  }

  private long usualMillis(ScheduleService.ScheduleDetails details) {
    return statistics.ofFlow(flowOf(details)).map(DurationTrend::usualMillis).orElse(0L);
  }

  private static FlowKey flowOf(ScheduleService.ScheduleDetails details) {
    return new FlowKey(details.schedule().projectId(), details.schedule().flow());
  }

  private Mark markOf(RunHistory.TickGroup group, long now) {
    long from = group.firstTime();
    long until = group.lastTime();
    if (group.count() == 1 && group.status() != null && group.runStart() >= 0) {
      from = group.runStart();
      until =
          group.status().isFinal()
              ? from + statistics.workTime(group.runId(), group.status(), group.runEnd()).millis()
              : now;
    }
    return new Mark(
        group.state(),
        group.status(),
        group.count(),
        group.firstTime(),
        group.lastTime(),
        from,
        until,
        group.runId());
  }

  private List<Mark> coming(
      ScheduleService.ScheduleDetails details, TimeBuckets buckets, long usualMillis) {
    Timetable timetable = schedules.timetableOf(details.schedule().timing());
    List<Mark> marks = new ArrayList<>();
    long next = details.view().nextTime() < 0 ? Long.MAX_VALUE : details.view().nextTime();
    while (next < buckets.until()) {
      long first = next;
      long end = buckets.startOf(buckets.indexOf(first) + 1);
      long last = first;
      int count = 0;
      for (;
          next < end && count < MAX_COUNTED_TICKS;
          next = timetable.next(next).orElse(Long.MAX_VALUE)) {
        last = next;
        count++;
      }
      if (next < end) {
        count = (int) (count * (end - first) / (next - first));
        last = end - 1;
        next = timetable.next(last).orElse(Long.MAX_VALUE);
      }
      marks.add(new Mark(null, null, count, first, last, first, last + usualMillis, -1));
    }
    return marks;
  }

  private static List<Mark> merge(List<Mark> marks, long maxGap) {
    List<Mark> merged = new ArrayList<>();
    Map<List<?>, Integer> latestByOutcome = new HashMap<>();
    for (Mark mark : marks) {
      List<?> outcome = Arrays.asList(mark.state(), mark.status());
      Integer latest = latestByOutcome.get(outcome);
      if (latest != null && mark.firstTime() - merged.get(latest).lastTime() <= maxGap) {
        merged.set(latest, merged.get(latest).and(mark));
      } else {
        latestByOutcome.put(outcome, merged.size());
        merged.add(mark);
      }
    }
    return merged;
  }
}
