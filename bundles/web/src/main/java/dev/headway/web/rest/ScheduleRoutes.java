package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.UnsetValues;
import dev.headway.api.run.OptionsJson;
import dev.headway.api.schedule.ConditionJson;
import dev.headway.api.schedule.Event;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.api.schedule.ScheduleSetting;
import dev.headway.api.schedule.TickJson;
import dev.headway.application.ScheduleService;
import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.project.TriggerDefinition;
import dev.headway.core.user.Right;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timing;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/** Schedules, their ticks, and events. */
record ScheduleRoutes(ScheduleService scheduleService, Clock clock) {
  private static final String SCHEDULE_PATH = "/projects/{project}/flows/{flow}/schedules/{name}";

  record ScheduleFilter(
      Optional<String> project,
      @Description(PageQuery.AFTER) Optional<String> after,
      @Description(PageQuery.LIMIT) Optional<Integer> limit) {}

  record CatchUp(
      @Description("How many ticks have passed during the pause. Counted up to 1,001.")
          int missedTicks,
      @Description("How many of them get a run, unless their intervals are done.") int runs) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /schedules",
            "listSchedules",
            "The schedules that the caller may read, oldest first.")
        .taking(ScheduleFilter.class)
        .lists(
            ScheduleJson.class,
            (invocation, filter) -> {
              PageQuery page = new PageQuery(filter.after(), filter.limit());
              return page.of(
                  scheduleService.list(invocation.caller(), filter.project()).stream()
                      .filter(details -> details.schedule().id() > page.afterId(0))
                      .limit(page.size() + 1L)
                      .map(ScheduleRoutes::toJson)
                      .toList(),
                  ScheduleJson::id);
            });
    routes
        .add(
            "PUT " + SCHEDULE_PATH,
            "setSchedule",
            "Adds or replaces a schedule. Azkaban's routes work on the schedule named default. Needs SCHEDULE.")
        .taking(ScheduleSetting.class)
        .answers(
            ScheduleJson.class,
            (invocation, setting) ->
                toJson(
                    scheduleService.put(
                        invocation.caller(),
                        invocation.project(),
                        invocation.text("flow"),
                        invocation.text("name"),
                        (projectId, replaced) -> schedule(invocation, setting, projectId, replaced),
                        Strictness.STRICT,
                        new ArrayList<>())));
    routes
        .add("GET " + SCHEDULE_PATH, "getSchedule", "A schedule. Needs READ.")
        .answers(
            ScheduleJson.class,
            (invocation, none) ->
                toJson(
                    scheduleService.get(
                        invocation.caller(), id(invocation, Right.READ), Right.READ)));
    routes
        .add(
            "DELETE " + SCHEDULE_PATH,
            "deleteSchedule",
            "Deletes a schedule and the record of its ticks. Needs SCHEDULE.")
        .does(
            (invocation, none) ->
                scheduleService.delete(invocation.caller(), id(invocation, Right.SCHEDULE)));
    routes
        .add(
            "POST " + SCHEDULE_PATH + "/pause",
            "pauseSchedule",
            "Keeps a schedule from starting runs. Needs SCHEDULE.")
        .answers(
            ScheduleJson.class,
            (invocation, none) ->
                toJson(
                    scheduleService.setPaused(
                        invocation.caller(),
                        id(invocation, Right.SCHEDULE),
                        true,
                        Right.SCHEDULE)));
    routes
        .add(
            "POST " + SCHEDULE_PATH + "/resume",
            "resumeSchedule",
            "Ends a pause. The ticks that passed follow the policy for missed ones. Needs SCHEDULE.")
        .answers(
            ScheduleJson.class,
            (invocation, none) ->
                toJson(
                    scheduleService.setPaused(
                        invocation.caller(),
                        id(invocation, Right.SCHEDULE),
                        false,
                        Right.SCHEDULE)));
    routes
        .add(
            "GET " + SCHEDULE_PATH + "/catch-up",
            "getCatchUp",
            "The runs that resuming a paused schedule would start now. Needs READ.")
        .answers(
            CatchUp.class,
            (invocation, none) -> {
              Schedules.CatchUp found =
                  scheduleService.catchUp(invocation.caller(), id(invocation, Right.READ));
              return new CatchUp(found.missedTicks(), found.runs());
            });
    routes
        .add(
            "GET " + SCHEDULE_PATH + "/ticks",
            "listTicks",
            "The outcome of each tick, newest first. Needs READ.")
        .taking(PageQuery.class)
        .lists(
            TickJson.class,
            (invocation, page) ->
                page.of(
                    scheduleService
                        .ticks(
                            invocation.caller(),
                            id(invocation, Right.READ),
                            page.afterId(Long.MAX_VALUE),
                            page.size() + 1)
                        .stream()
                        .map(ScheduleRoutes::tickToJson)
                        .toList(),
                    tick -> tick.time().toEpochMilli()));
    routes
        .add(
            "POST /projects/{project}/events/{name}",
            "postEvent",
            "Posts an event to the ticks that wait for it. Needs EXECUTE.")
        .taking(Event.class)
        .does(
            (invocation, event) ->
                scheduleService.post(
                    invocation.caller(),
                    invocation.project(),
                    invocation.text("name"),
                    event.payload().orElse("")));
  }

  private static RunOptions options(Optional<OptionsJson> given, RunOptions before) {
    return given
        .map(
            json ->
                json.slas().isPresent() ? json.toOptions() : json.toOptions().withSla(before.sla()))
        .orElse(before);
  }

  private long id(Invocation invocation, Right right) {
    return scheduleService.idOf(
        invocation.caller(),
        invocation.project(),
        invocation.text("flow"),
        invocation.text("name"),
        right);
  }

  private Schedule schedule(
      Invocation invocation, ScheduleSetting setting, long projectId, Optional<Schedule> replaced) {
    if (setting.options().flatMap(OptionsJson::logicalTime).isPresent()) {
      throw RefusedException.invalid(
          "A schedule cannot have a 'logicalTime': each tick is its own.");
    }
    Optional<String> pause =
        setting.isPaused().isPresent()
            ? setting
                .isPaused()
                .filter(isPaused -> isPaused)
                .map(any -> "Paused by " + invocation.caller().name() + ".")
            : replaced.map(Schedule::pause);
    return new Schedule(
        0,
        projectId,
        invocation.text("flow"),
        invocation.text("name"),
        invocation.caller().name(),
        setting.toTiming(clock),
        options(setting.options(), replaced.map(Schedule::options).orElse(RunOptions.DEFAULT)),
        setting.missed().orElse(Schedule.Missed.LATEST),
        setting.conditions().orElse(List.of()).stream()
            .map(
                condition ->
                    new TriggerDefinition.Dependency(
                        condition.type(), condition.type(), condition.parameters()))
            .toList(),
        setting.maxWait().map(text -> OptionsJson.duration("maxWait", text)).orElse(0L),
        setting.deadline().orElse(null),
        pause.orElse(null),
        0);
  }

  static ScheduleJson toJson(ScheduleService.ScheduleDetails details) {
    Schedule schedule = details.schedule();
    Timing timing = schedule.timing();
    LongFunction<Optional<String>> text =
        time -> UnsetValues.id(time).map(set -> Times.format(set, ZoneId.of(timing.zone())));
    return new ScheduleJson(
        schedule.id(),
        details.project(),
        schedule.flow(),
        schedule.name(),
        schedule.user(),
        Optional.ofNullable(schedule.pause()),
        UnsetValues.time(details.view().nextTime()),
        Optional.of(schedule.name().equals(Schedule.DECLARED)),
        new ScheduleSetting(
            Optional.ofNullable(timing.cron()),
            Optional.ofNullable(timing.period()),
            Optional.of(timing.zone()),
            text.apply(timing.start()),
            text.apply(timing.end()),
            Optional.of(schedule.missed()),
            Optional.of(
                schedule.conditions().stream()
                    .map(
                        condition ->
                            new ConditionJson(
                                condition.type(), details.masks().apply(condition.parameters())))
                    .toList()),
            Optional.of(schedule.maxWaitMillis())
                .filter(millis -> millis > 0)
                .map(millis -> Durations.format(Duration.ofMillis(millis))),
            Optional.ofNullable(schedule.deadline()),
            Optional.of(schedule.pause() != null),
            Optional.of(OptionsJson.of(schedule.options(), details.masks(), false))));
  }

  static TickJson tickToJson(ScheduleService.TickDetails details) {
    Tick tick = details.tick();
    return new TickJson(
        Instant.ofEpochMilli(tick.time()),
        tick.state(),
        UnsetValues.id(tick.runId()),
        details.runStatus(),
        Optional.ofNullable(tick.reason()),
        tick.isLate(),
        details.isOverdue());
  }
}
