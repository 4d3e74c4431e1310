package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.Page;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.api.schedule.ScheduleSetting;
import dev.headway.api.schedule.TickJson;
import dev.headway.application.ScheduleService;
import dev.headway.auth.access.Caller;
import dev.headway.internal.trigger.Timing;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The routes for the past and future ticks of schedules. */
record TimelineRoutes(ScheduleService scheduleService, Clock clock) {
  private static final int MAX_TICKS = 100;
  private static final int PREVIEW_TICKS = 5;

  record TimelineQuery(
      Optional<String> project,
      Optional<String> flow,
      @Description("How far to look back, and ahead. Default: 24.") Optional<Integer> hours,
      @Description(PageQuery.AFTER) Optional<String> after,
      @Description(PageQuery.LIMIT) Optional<Integer> limit) {}

  record Timeline(
      ScheduleJson schedule,
      @Description("Newest first: up to 100.") List<TickJson> past,
      @Description("Up to 100.") List<Instant> coming) {}

  record Preview(@Description("At most five are listed.") List<Instant> times) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /timeline",
            "listTimelines",
            "The schedules that the caller may read, oldest first, with their recent and upcoming ticks.")
        .taking(TimelineQuery.class)
        .lists(Timeline.class, this::list);
    routes
        .add(
            "POST /timeline/preview",
            "previewSchedule",
            "The next times of a schedule that is not stored.")
        .taking(ScheduleSetting.class)
        .answers(Preview.class, (invocation, setting) -> preview(setting.toTiming(clock)));
  }

  private Preview preview(Timing timing) {
    scheduleService.check(timing);
    return new Preview(
        scheduleService
            .upcomingTicks(timing, clock.millis())
            .limit(PREVIEW_TICKS)
            .mapToObj(Instant::ofEpochMilli)
            .toList());
  }

  private Page<Timeline> list(Invocation invocation, TimelineQuery query) {
    PageQuery page = new PageQuery(query.after(), query.limit());
    long windowMillis = Duration.ofHours(query.hours().orElse(24)).toMillis();
    return page.of(
        scheduleService.list(invocation.caller(), query.project()).stream()
            .filter(
                details ->
                    details.schedule().id() > page.afterId(0)
                        && query.flow().map(details.schedule().flow()::equals).orElse(true))
            .limit(page.size() + 1L)
            .map(
                details ->
                    timeline(
                        invocation.caller(),
                        details,
                        clock.millis() - windowMillis,
                        clock.millis() + windowMillis))
            .toList(),
        timeline -> timeline.schedule().id());
  }

  private Timeline timeline(
      Caller caller, ScheduleService.ScheduleDetails details, long from, long until) {
    long next = details.view().nextTime();
    return new Timeline(
        ScheduleRoutes.toJson(details),
        scheduleService.ticks(caller, details.schedule().id(), Long.MAX_VALUE, MAX_TICKS).stream()
            .filter(past -> past.tick().time() >= from)
            .map(ScheduleRoutes::tickToJson)
            .toList(),
        next < 0
            ? List.of()
            : scheduleService
                .upcomingTicks(details.schedule().timing(), next - 1)
                .limit(MAX_TICKS)
                .takeWhile(time -> time <= until)
                .mapToObj(Instant::ofEpochMilli)
                .toList());
  }
}
