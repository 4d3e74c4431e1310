package dev.headway.web.rest;

import dev.headway.core.Durations;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.project.TriggerDefinition;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.Strictness;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Tick;
import dev.headway.core.trigger.Timing;
import dev.headway.core.user.Right;
import dev.headway.web.action.Timers;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Page;
import dev.headway.web.rest.route.Routes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/** Schedules, their ticks, and events. */
record ScheduleRoutes(Timers timers, Clock clock) {
  private static final String ONE = "/projects/{project}/flows/{flow}/schedules/{name}";

  record ConditionJson(
      @About("flow, file, event, or one that a plug-in adds.") String type,
      Map<String, String> parameters) {}

  record ScheduleSetting(
      @About("Five fields, or Quartz's six or seven.") Optional<String> cron,
      @About(
              "Instead of cron: a number and one of y, M, w, d, h, m and s, counted from the start. With neither, there is one tick, at the start.")
          Optional<String> period,
      @About("Default: the server's.") Optional<String> zone,
      @About("A date or a time; with no offset, in the zone.") Optional<String> start,
      @About("Likewise.") Optional<String> end,
      @About("Which missed ticks still get a run. Default: LATEST.")
          Optional<Schedule.Missed> missed,
      @About("What each tick waits for.") Optional<List<ConditionJson>> conditions,
      @About("A duration such as 6h. Default: ten days.") Optional<String> maxWait,
      @About("A time of day such as 07:00, by which each tick's run should have succeeded.")
          Optional<String> deadline,
      @About("Default: as it was, or false.") Optional<Boolean> isPaused,
      @About("Default: as they were. So is the SLA, unless they have slas.")
          Optional<OptionsJson> options) {
    Timing toTiming(Clock clock) {
      ZoneId place = zone.map(name -> Times.zone("zone", name)).orElse(clock.getZone());
      if (cron.isEmpty() && period.isEmpty() && start.isEmpty()) {
        throw RefusedException.invalid("A schedule needs a 'cron', a 'period' or a 'start'.");
      }
      return new Timing(
          cron.orElse(null),
          period.orElse(null),
          place.getId(),
          start.map(text -> Times.parse("start", text, place)).orElse(clock.millis() / 1000 * 1000),
          end.map(text -> Times.parse("end", text, place)).orElse(-1L));
    }
  }

  record ScheduleJson(
      long id,
      String project,
      String flow,
      String name,
      @About("Whom its runs are started as.") String user,
      @About("Present while it is paused: why.") Optional<String> pause,
      Optional<Instant> nextTime,
      ScheduleSetting setting) {
    static ScheduleJson of(Timers.Shown shown) {
      Schedule schedule = shown.schedule();
      Timing timing = schedule.timing();
      LongFunction<Optional<String>> text =
          time -> Unset.id(time).map(set -> Times.format(set, ZoneId.of(timing.zone())));
      return new ScheduleJson(
          schedule.id(),
          shown.project(),
          schedule.flow(),
          schedule.name(),
          schedule.user(),
          Optional.ofNullable(schedule.pause()),
          Unset.time(shown.view().nextTime()),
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
                                  condition.type(), shown.masks().apply(condition.parameters())))
                      .toList()),
              Optional.of(schedule.maxWaitMillis())
                  .filter(millis -> millis > 0)
                  .map(millis -> Durations.format(Duration.ofMillis(millis))),
              Optional.ofNullable(schedule.deadline()),
              Optional.of(schedule.pause() != null),
              Optional.of(OptionsJson.of(schedule.options(), shown.masks(), false))));
    }
  }

  record ScheduleFilter(
      Optional<String> project,
      @About(Page.AFTER) Optional<String> after,
      @About(Page.LIMIT) Optional<Integer> limit) {}

  record TickJson(
      Instant time,
      Tick.State state,
      Optional<Long> run,
      @About("What it waits for, or why it started no run.") Optional<String> reason,
      @About("Whether it had been missed.") boolean isLate,
      @About(
              "Whether it shows as late: it gave up waiting, was refused, or got no run under the policy ALL, and no other run has made up for it.")
          boolean isOverdue) {
    static TickJson of(Timers.ShownTick shown) {
      Tick tick = shown.tick();
      return new TickJson(
          Instant.ofEpochMilli(tick.time()),
          tick.state(),
          Unset.id(tick.runId()),
          Optional.ofNullable(tick.reason()),
          tick.isLate(),
          shown.isOverdue());
    }
  }

  record Event(Optional<String> payload) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /schedules",
            "listSchedules",
            "The schedules that the caller may read, oldest first.")
        .taking(ScheduleFilter.class)
        .lists(
            ScheduleJson.class,
            (call, filter) -> {
              Page.Query page = new Page.Query(filter.after(), filter.limit());
              return page.of(
                  timers.list(call.caller(), filter.project()).stream()
                      .filter(shown -> shown.schedule().id() > page.afterId(0))
                      .limit(page.size() + 1L)
                      .map(ScheduleJson::of)
                      .toList(),
                  ScheduleJson::id);
            });
    routes
        .add(
            "PUT " + ONE,
            "setSchedule",
            "Adds or replaces a schedule. Azkaban's routes mean the one named default. Needs SCHEDULE.")
        .taking(ScheduleSetting.class)
        .answers(
            ScheduleJson.class,
            (call, setting) ->
                ScheduleJson.of(
                    timers.put(
                        call.caller(),
                        call.project(),
                        call.text("flow"),
                        call.text("name"),
                        (projectId, replaced) -> schedule(call, setting, projectId, replaced),
                        Strictness.STRICT,
                        new ArrayList<>())));
    routes
        .add("GET " + ONE, "getSchedule", "A schedule. Needs READ.")
        .answers(
            ScheduleJson.class,
            (call, none) ->
                ScheduleJson.of(timers.get(call.caller(), id(call, Right.READ), Right.READ)));
    routes
        .add(
            "DELETE " + ONE,
            "deleteSchedule",
            "Deletes a schedule and the record of its ticks. Needs SCHEDULE.")
        .does((call, none) -> timers.delete(call.caller(), id(call, Right.SCHEDULE)));
    routes
        .add(
            "POST " + ONE + "/pause",
            "pauseSchedule",
            "Keeps a schedule from starting runs. Needs SCHEDULE.")
        .answers(
            ScheduleJson.class,
            (call, none) ->
                ScheduleJson.of(
                    timers.setPaused(
                        call.caller(), id(call, Right.SCHEDULE), true, Right.SCHEDULE)));
    routes
        .add(
            "POST " + ONE + "/resume",
            "resumeSchedule",
            "Ends a pause. The ticks that passed follow the policy for missed ones. Needs SCHEDULE.")
        .answers(
            ScheduleJson.class,
            (call, none) ->
                ScheduleJson.of(
                    timers.setPaused(
                        call.caller(), id(call, Right.SCHEDULE), false, Right.SCHEDULE)));
    routes
        .add(
            "GET " + ONE + "/ticks",
            "listTicks",
            "What came of each tick, newest first. Needs READ.")
        .taking(Page.Query.class)
        .lists(
            TickJson.class,
            (call, page) ->
                page.of(
                    timers
                        .ticks(
                            call.caller(),
                            id(call, Right.READ),
                            page.afterId(Long.MAX_VALUE),
                            page.size() + 1)
                        .stream()
                        .map(TickJson::of)
                        .toList(),
                    tick -> tick.time().toEpochMilli()));
    routes
        .add(
            "POST /projects/{project}/events/{name}",
            "postEvent",
            "Tells the ticks that wait for this event. Needs EXECUTE.")
        .taking(Event.class)
        .does(
            (call, event) ->
                timers.post(
                    call.caller(), call.project(), call.text("name"), event.payload().orElse("")));
  }

  private static RunOptions options(Optional<OptionsJson> given, RunOptions before) {
    return given
        .map(
            json ->
                json.slas().isPresent() ? json.toOptions() : json.toOptions().withSla(before.sla()))
        .orElse(before);
  }

  private long id(Invocation call, Right right) {
    return timers.idOf(call.caller(), call.project(), call.text("flow"), call.text("name"), right);
  }

  private Schedule schedule(
      Invocation call, ScheduleSetting setting, long projectId, Optional<Schedule> replaced) {
    if (setting.options().flatMap(OptionsJson::logicalTime).isPresent()) {
      throw RefusedException.invalid(
          "A schedule cannot have a 'logicalTime': each tick is its own.");
    }
    Optional<String> pause =
        setting.isPaused().isPresent()
            ? setting
                .isPaused()
                .filter(isPaused -> isPaused)
                .map(any -> "Paused by " + call.caller().name() + ".")
            : replaced.map(Schedule::pause);
    return new Schedule(
        0,
        projectId,
        call.text("flow"),
        call.text("name"),
        call.caller().name(),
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
}
