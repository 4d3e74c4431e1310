package dev.headway.triggers.backfill;

import dev.headway.core.Times;
import dev.headway.core.run.Occasion;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.FlowCalendar;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import dev.headway.triggers.interval.IntervalCompletion;
import dev.headway.triggers.interval.IntervalState;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads which of a flow's intervals are done, by the rule that a backfill uses. */
record CalendarReader(
    TriggerStore store, IntervalCompletion completion, Timetable.Reader timetables, Clock clock) {
  /** No further day is begun after this many ticks. */
  private static final int MAX_TICKS = 20_000;

  /** How many of the ticks before a flow's first run are read to find when it was scheduled. */
  private static final int MAX_EARLY_TICKS = 1000;

  FlowCalendar read(
      long projectId, String flow, Optional<Schedule> schedule, Optional<String> to, int days) {
    Timing timing = schedule.map(Schedule::timing).orElse(Timing.eachMidnight(clock.getZone()));
    ZoneId zone = ZoneId.of(timing.zone());
    LocalDate last =
        dayOf(to.map(text -> Times.parse("to", text, zone)).orElse(clock.millis()), zone);
    Timetable timetable = timetables.read(timing);
    Deque<Backfill.Interval> found = new ArrayDeque<>();
    LocalDate first = last.plusDays(1);
    for (int day = 0; day < days && found.size() < MAX_TICKS; day++) {
      first = first.minusDays(1);
      List<Backfill.Interval> ofDay = intervalsOf(first, zone, timetable);
      Collections.reverse(ofDay);
      ofDay.forEach(found::addFirst);
    }
    List<Backfill.Interval> intervals = List.copyOf(found);
    List<IntervalState> states =
        completion
            .of(projectId, flow, schedule.map(Schedule::options).orElse(RunOptions.DEFAULT))
            .evaluateAll(intervals);
    return new FlowCalendar(
        schedule.map(Schedule::name).orElse(null),
        timing.zone(),
        first,
        last,
        byDay(intervals, states, schedule, zone));
  }

  private List<Backfill.Interval> intervalsOf(LocalDate day, ZoneId zone, Timetable timetable) {
    long end = Math.min(clock.millis() + 1, startOf(day.plusDays(1), zone));
    List<Backfill.Interval> intervals = new ArrayList<>();
    for (long tick = timetable.after(startOf(day, zone) - 1).orElse(end);
        tick < end;
        tick = timetable.after(tick).orElse(end)) {
      intervals.add(
          new Backfill.Interval(
              intervals.isEmpty()
                  ? timetable.before(tick)
                  : intervals.get(intervals.size() - 1).end(),
              tick));
    }
    return intervals;
  }

  private List<FlowCalendar.Day> byDay(
      List<Backfill.Interval> intervals,
      List<IntervalState> states,
      Optional<Schedule> schedule,
      ZoneId zone) {
    LongPredicate isScheduled =
        schedule.map(found -> scheduledTimes(found, intervals, states)).orElse(time -> false);
    Set<Long> waiting =
        store.waitingTicks().stream()
            .filter(tick -> schedule.filter(found -> found.id() == tick.scheduleId()).isPresent())
            .map(Tick::time)
            .collect(Collectors.toSet());
    Map<LocalDate, Map<FlowCalendar.State, Integer>> counts = new LinkedHashMap<>();
    Map<LocalDate, Long> runs = new HashMap<>();
    for (int index = 0; index < intervals.size(); index++) {
      long time = intervals.get(index).end();
      IntervalState interval = states.get(index);
      FlowCalendar.State state = stateOf(interval, waiting.contains(time), isScheduled.test(time));
      LocalDate day = dayOf(time, zone);
      Map<FlowCalendar.State, Integer> ticks =
          counts.computeIfAbsent(day, any -> new EnumMap<>(FlowCalendar.State.class));
      ticks.merge(state, 1, Integer::sum);
      if (!interval.runs().isEmpty()
          && (state == FlowCalendar.State.FAILED
              || !ticks.containsKey(FlowCalendar.State.FAILED))) {
        runs.put(day, interval.runs().get(interval.runs().size() - 1).id());
      }
    }
    return counts.entrySet().stream()
        .map(
            day ->
                new FlowCalendar.Day(
                    day.getKey(), day.getValue(), runs.getOrDefault(day.getKey(), -1L)))
        .toList();
  }

  private static FlowCalendar.State stateOf(
      IntervalState interval, boolean isWaiting, boolean isScheduled) {
    if (interval.isDone()) {
      return FlowCalendar.State.DONE;
    }
    if (interval.hasFullRunInProgress() || isWaiting) {
      return FlowCalendar.State.IN_PROGRESS;
    }
    if (interval.hasFailedRun()) {
      return FlowCalendar.State.FAILED;
    }
    return isScheduled || !interval.runs().isEmpty()
        ? FlowCalendar.State.MISSING
        : FlowCalendar.State.UNSCHEDULED;
  }

  /**
   * Returns which times should have had a run: those from the flow's first stored run or tick to
   * the schedule's end. The schedule's start does not tell, because an edit moves it and old runs
   * are purged.
   */
  private LongPredicate scheduledTimes(
      Schedule schedule, List<Backfill.Interval> intervals, List<IntervalState> states) {
    long firstRun =
        IntStream.range(0, intervals.size())
            .filter(
                index ->
                    states.get(index).runs().stream()
                        .anyMatch(run -> run.occasion().source() != Occasion.Source.MANUAL))
            .mapToLong(index -> intervals.get(index).end())
            .findFirst()
            .orElse(Long.MAX_VALUE);
    long first =
        !intervals.isEmpty()
                && store.hasTimedRunBy(
                    schedule.projectId(), schedule.flow(), intervals.get(0).end())
            ? 0
            : store.ticks(schedule.id(), firstRun, MAX_EARLY_TICKS).stream()
                .mapToLong(Tick::time)
                .reduce(firstRun, Math::min);
    long end = schedule.timing().end();
    return time -> time >= first && (end < 0 || time <= end);
  }

  private static long startOf(LocalDate day, ZoneId zone) {
    return day.atStartOfDay(zone).toInstant().toEpochMilli();
  }

  private static LocalDate dayOf(long time, ZoneId zone) {
    return Instant.ofEpochMilli(time).atZone(zone).toLocalDate();
  }
}
