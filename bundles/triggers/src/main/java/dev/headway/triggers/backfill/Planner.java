package dev.headway.triggers.backfill;

import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.project.Project;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.Sla;
import dev.headway.core.store.TriggerStore;
import dev.headway.core.trigger.Backfill;
import dev.headway.core.trigger.Backfills;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Schedules;
import dev.headway.core.trigger.Timetable;
import dev.headway.core.trigger.Timing;
import dev.headway.triggers.schedule.ScheduleBook;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Works out which past times a backfill covers. */
record Planner(TriggerStore store, ScheduleBook book, Timetable.Reader timetables, Clock clock) {
  private static final int MOST_RUNS = 20_000;
  private static final int MOST_PARALLEL = 1000;

  Backfill plan(Project project, String flow, Backfills.Request request, String user) {
    if (request.parallel() < 1 || request.parallel() > MOST_PARALLEL) {
      throw RefusedException.invalid("'parallel' must be from 1 to %d.".formatted(MOST_PARALLEL));
    }
    Optional<Schedule> schedule =
        request.schedule().isEmpty()
            ? book.mainOf(project.id(), flow)
            : Optional.of(
                book.ofFlow(project.id(), flow).stream()
                    .map(Schedules.View::schedule)
                    .filter(any -> any.name().equals(request.schedule().get()))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            RefusedException.notFound(
                                "Flow %s has no schedule named '%s'."
                                    .formatted(flow, request.schedule().get()))));
    Timing timing =
        schedule
            .map(Schedule::timing)
            .orElse(new Timing("0 0 * * *", null, clock.getZone().getId(), -1, -1));
    List<Backfill.Interval> intervals =
        chosen(project, flow, intervals(timing, request), request.choice());
    if (request.isNewestFirst()) {
      Collections.reverse(intervals);
    }
    RunOptions options = schedule.map(Schedule::options).orElse(RunOptions.DEFAULT);
    Map<String, String> parameters = new HashMap<>(options.parameters());
    parameters.putAll(request.parameters());
    // An SLA is about today's run being on time.
    return new Backfill(
        0,
        project.id(),
        flow,
        user,
        options.withParameters(parameters).withSla(Sla.NONE),
        timing.zone(),
        intervals,
        request.choice(),
        request.parallel(),
        Backfill.State.RUNNING,
        clock.millis());
  }

  private List<Backfill.Interval> intervals(Timing timing, Backfills.Request request) {
    ZoneId zone = ZoneId.of(timing.zone());
    long from = Times.parse("from", request.from(), zone);
    long given = Times.parse("to", request.to(), zone);
    long to =
        Times.isDate(request.to())
            ? Instant.ofEpochMilli(given)
                    .atZone(zone)
                    .toLocalDate()
                    .plusDays(1)
                    .atStartOfDay(zone)
                    .toInstant()
                    .toEpochMilli()
                - 1
            : given;
    if (to < from || given > clock.millis()) {
      throw RefusedException.invalid(
          to < from ? "'to' is before 'from'." : "'to' is in the future.");
    }
    Timetable timetable = timetables.read(timing);
    List<Backfill.Interval> intervals = new ArrayList<>();
    for (long tick = timetable.after(from - 1).orElse(Long.MAX_VALUE);
        tick <= Math.min(to, clock.millis());
        tick = timetable.after(tick).orElse(Long.MAX_VALUE)) {
      if (intervals.size() == MOST_RUNS) {
        throw RefusedException.invalid(
            "There are more than %d ticks between 'from' and 'to'. Backfill them in parts."
                .formatted(MOST_RUNS));
      }
      intervals.add(
          new Backfill.Interval(
              intervals.isEmpty()
                  ? timetable.before(tick)
                  : intervals.get(intervals.size() - 1).end(),
              tick));
    }
    if (intervals.isEmpty()) {
      throw RefusedException.invalid("There is no tick from 'from' to 'to'.");
    }
    return intervals;
  }

  /**
   * Whether a run of another backfill, or of a tick, has taken the interval since it was chosen.
   */
  boolean isTaken(Backfill backfill, Backfill.Interval interval) {
    return backfill.choice() != Backfills.Choice.ALL
        && store
            .runsOver(backfill.projectId(), backfill.flow(), interval.end() - 1, interval.end())
            .stream()
            .anyMatch(run -> run.occasion().intervalEnd() == interval.end() && !run.hasFailed());
  }

  private List<Backfill.Interval> chosen(
      Project project, String flow, List<Backfill.Interval> all, Backfills.Choice choice) {
    if (all.isEmpty() || choice == Backfills.Choice.ALL) {
      return all;
    }
    Map<Long, Boolean> haveAllFailed = new HashMap<>();
    store
        .runsOver(project.id(), flow, all.get(0).start(), all.get(all.size() - 1).end())
        .forEach(
            run ->
                haveAllFailed.merge(
                    run.occasion().intervalEnd(), run.hasFailed(), Boolean::logicalAnd));
    return all.stream()
        .filter(
            interval ->
                choice == Backfills.Choice.MISSING
                    ? !haveAllFailed.containsKey(interval.end())
                    : haveAllFailed.getOrDefault(interval.end(), false))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
