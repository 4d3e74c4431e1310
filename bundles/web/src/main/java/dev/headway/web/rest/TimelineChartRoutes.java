package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.Page;
import dev.headway.api.json.UnsetValues;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.api.schedule.TickJson;
import dev.headway.application.NameSearch;
import dev.headway.application.ScheduleService;
import dev.headway.application.history.TimelineService;
import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.trigger.Tick;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The route for the chart of all schedules' runs and coming load. */
record TimelineChartRoutes(ScheduleService schedules, TimelineService timeline, Clock clock) {
  private static final int MAX_HOURS = 31 * 24;

  record ChartQuery(
      Optional<String> project,
      @Description("Words that must all be in the project's or the flow's name, in any case.")
          Optional<String> search,
      @Description("How far to look back, and ahead: up to 744. Default: 24.")
          Optional<Integer> hours,
      @Description(PageQuery.AFTER) Optional<String> after,
      @Description(PageQuery.LIMIT) Optional<Integer> limit) {}

  record TimelineChart(
      Instant now,
      @Description("By the names of their flows.") List<TimelineLane> lanes,
      @Description("Pass it as 'after' to get the next lanes.") Optional<String> next,
      @Description(
              "What all the matching schedules should use, from the usual durations of their flows.")
          List<TimelineLoad> load) {}

  record TimelineLane(
      ScheduleJson schedule,
      List<TimelineMark> marks,
      @Description("The latest 20 ticks that started no run.") List<TickJson> skipped) {}

  record TimelineMark(
      @Description("Absent for coming ticks.") Optional<Tick.State> state,
      @Description("The status of their runs, or of those runs' last flow-level retries.")
          Optional<Status> status,
      @Description(
              "Neighbours with the same outcome are merged. A large number of coming ticks is an estimate.")
          int ticks,
      Instant firstTick,
      Instant lastTick,
      @Description("For one run, its start.") Instant from,
      @Description(
              "For one run, its start plus its working time. For a coming one, plus the usual.")
          Instant until,
      @Description("The last of their runs.") Optional<Long> run) {}

  record TimelineLoad(Instant from, Instant until, @Description("On average.") double slots) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /timeline/chart",
            "getTimelineChart",
            "The runs and the coming ticks of the schedules that the caller may read, as periods to draw.")
        .taking(ChartQuery.class)
        .answers(TimelineChart.class, this::chart);
  }

  private TimelineChart chart(Invocation invocation, ChartQuery query) {
    int hours = query.hours().orElse(24);
    if (hours < 1 || hours > MAX_HOURS) {
      throw RefusedException.invalid("'hours' must be from 1 to %d.".formatted(MAX_HOURS));
    }
    TimelineService.Window window =
        new TimelineService.Window(clock.millis(), Duration.ofHours(hours).toMillis());
    List<ScheduleService.ScheduleDetails> all =
        schedules.list(invocation.caller(), query.project()).stream()
            .filter(
                details ->
                    NameSearch.contains(
                        details.project() + "/" + details.schedule().flow(),
                        query.search().orElse("")))
            .toList();
    Page<ScheduleService.ScheduleDetails> page =
        new PageQuery(query.after(), query.limit())
            .byName(
                all.stream(), details -> details.schedule().flow() + " " + details.schedule().id());
    double[] slots = timeline.load(all, window);
    return new TimelineChart(
        Instant.ofEpochMilli(window.now()),
        page.items().stream()
            .map(
                details ->
                    new TimelineLane(
                        ScheduleRoutes.toJson(details),
                        timeline.marks(details, window).stream()
                            .map(TimelineChartRoutes::toJson)
                            .toList(),
                        timeline.skipped(details, window).stream()
                            .map(ScheduleRoutes::tickToJson)
                            .toList()))
            .toList(),
        page.next(),
        IntStream.range(0, slots.length)
            .mapToObj(
                index ->
                    new TimelineLoad(
                        Instant.ofEpochMilli(window.load().startOf(index)),
                        Instant.ofEpochMilli(window.load().startOf(index + 1)),
                        slots[index]))
            .toList());
  }

  private static TimelineMark toJson(TimelineService.Mark mark) {
    return new TimelineMark(
        Optional.ofNullable(mark.state()),
        Optional.ofNullable(mark.status()),
        mark.count(),
        Instant.ofEpochMilli(mark.firstTime()),
        Instant.ofEpochMilli(mark.lastTime()),
        Instant.ofEpochMilli(mark.from()),
        Instant.ofEpochMilli(mark.until()),
        UnsetValues.id(mark.runId()));
  }
}
