package dev.headway.azkaban;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headway.application.Application;
import dev.headway.application.FlowService;
import dev.headway.application.ScheduleService;
import dev.headway.core.RefusedException;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.user.Right;
import dev.headway.http.Parameters;
import dev.headway.http.Reply;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Timing;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Serves {@code /schedule}, which works on a flow's default schedule, and {@code /flowtrigger},
 * which works on the schedule that the flow's file declares.
 */
final class SchedulerRoutes {
  private static final Map<String, String> UNITS =
      Map.of(
          "y", "year", "M", "month", "w", "week", "d", "day", "h", "hour", "m", "minute", "s",
          "second");
  private static final Map<String, Long> UNIT_SECONDS =
      Map.of(
          "y",
          365 * 86_400L,
          "M",
          30 * 86_400L,
          "w",
          7 * 86_400L,
          "d",
          86_400L,
          "h",
          3600L,
          "m",
          60L,
          "s",
          1L);

  private final ScheduleService timers;
  private final FlowService flows;
  private final Clock clock;
  private final Map<String, AjaxHandler> ofSchedules = new HashMap<>();
  private final Map<String, AjaxHandler> ofTriggers = new HashMap<>();

  SchedulerRoutes(Application actions, Clock clock) {
    this.timers = actions.schedules();
    this.flows = actions.flows();
    this.clock = clock;
    ofSchedules.put(
        "scheduleCronFlow", withStatus((call, answer) -> put(call, this::cron, answer)));
    ofSchedules.put(
        "scheduleFlow", withStatus((call, answer) -> put(call, TimingForm::period, answer)));
    ofSchedules.put(
        "removeSched",
        withStatus(
            (call, answer) -> {
              timers.delete(call.caller(), id(call));
              answer.with("message", "Schedule %d is removed.".formatted(id(call)));
            }));
    ofSchedules.put(
        "fetchSchedule",
        (call, answer) ->
            find(call, Schedule.DEFAULT)
                .ifPresent(shown -> answer.with("schedule", describe(shown).members())));
    ofSchedules.put("fetchSchedules", this::list);
    ofSchedules.put("loadFlow", this::list);
    ofSchedules.put("setSla", (call, answer) -> setSla(call));
    ofSchedules.put("slaInfo", this::describeSla);
    ofTriggers.put(
        "fetchTrigger",
        (call, answer) ->
            find(call, Schedule.DECLARED)
                .ifPresent(shown -> answer.with("flowTrigger", describeTrigger(shown).members())));
    ofTriggers.put("pauseTrigger", (call, answer) -> pauseTrigger(call, true, answer));
    ofTriggers.put("resumeTrigger", (call, answer) -> pauseTrigger(call, false, answer));
  }

  Reply answerForSchedules(AzkabanRequest call) {
    AjaxHandler byAction =
        call.exchange().isPost() && !call.parameters().has("ajax")
            ? ofSchedules.get(call.text("action"))
            : null;
    return new AjaxReply()
        .filledBy(
            answer ->
                requireNonNullElse(
                        byAction, (any, empty) -> AjaxHandler.dispatch(ofSchedules, call, answer))
                    .answer(call, answer))
        .toReply();
  }

  Reply answerForTriggers(AzkabanRequest call) {
    return new AjaxReply()
        .filledBy(answer -> AjaxHandler.dispatch(ofTriggers, call, answer))
        .toReply();
  }

  /**
   * Adds a status to the reply. A malformed request is reported under {@code error}, and any other
   * refusal under {@code message}.
   */
  private static AjaxHandler withStatus(AjaxHandler route) {
    return (call, answer) -> {
      try {
        route.answer(call, answer);
        answer.with("status", "success");
      } catch (RefusedException refusal) {
        if (refusal.kind() == RefusedException.Kind.INVALID) {
          throw refusal;
        }
        answer.with("status", "error").with("message", refusal.getMessage());
      }
    };
  }

  private static long id(AzkabanRequest call) {
    return call.parameters().number("scheduleId");
  }

  private Optional<ScheduleService.Shown> find(AzkabanRequest call, String name) {
    return timers.find(
        call.caller(),
        timers.projectName(call.parameters().number("projectId")),
        call.text("flowId"),
        name);
  }

  private Timing cron(TimingForm form) {
    Timing timing = form.cron();
    timers.checkAgainstQuartz(requireNonNull(timing.cron()));
    return timing;
  }

  /**
   * Azkaban's form cannot express the policy ALL, so a schedule keeps that policy unless
   * backExecuteOnce is explicitly false.
   */
  private static Schedule.Missed missed(Parameters form, Optional<Schedule> replaced) {
    boolean runsAll = replaced.filter(old -> old.missed() == Schedule.Missed.ALL).isPresent();
    if (!form.flag("backExecuteOnce", runsAll)) {
      return Schedule.Missed.NONE;
    }
    return runsAll ? Schedule.Missed.ALL : Schedule.Missed.LATEST;
  }

  /**
   * Adds or replaces the default schedule. Settings that Azkaban's form cannot express keep their
   * values, as does the SLA if the form has none. A paused schedule is resumed.
   */
  private void put(AzkabanRequest call, Function<TimingForm, Timing> timing, AjaxReply answer) {
    String flow = call.text("flow");
    List<String> warnings = new ArrayList<>();
    ScheduleService.Shown shown =
        timers.put(
            call.caller(),
            call.text("projectName"),
            flow,
            Schedule.DEFAULT,
            (projectId, replaced) -> {
              RunOptions options = RunOptionsForm.read(call.parameters());
              return new Schedule(
                  0,
                  projectId,
                  flow,
                  Schedule.DEFAULT,
                  call.caller().name(),
                  timing.apply(new TimingForm(call.parameters(), clock)),
                  options.sla().rules().isEmpty()
                      ? options.withSla(replaced.map(old -> old.options().sla()).orElse(Sla.NONE))
                      : options,
                  missed(call.parameters(), replaced),
                  replaced.map(Schedule::conditions).orElse(List.of()),
                  replaced.map(Schedule::maxWaitMillis).orElse(0L),
                  replaced.map(Schedule::deadline).orElse(null),
                  null,
                  0);
            },
            Strictness.LENIENT,
            warnings);
    answer
        .with("scheduleId", shown.schedule().id())
        .with(
            "message",
            Stream.concat(
                    Stream.of("%s.%s scheduled.".formatted(shown.project(), flow)),
                    warnings.stream())
                .collect(Collectors.joining(" ")));
  }

  private AjaxReply describe(ScheduleService.Shown shown) {
    Schedule schedule = shown.schedule();
    String period = schedule.timing().period();
    return times(shown)
        .with("scheduleId", Long.toString(schedule.id()))
        .with(
            "period",
            period == null ? "null" : amountOf(period) + " " + UNITS.get(unitOf(period)) + "(s)")
        .with("backExecuteOnce", schedule.missed() != Schedule.Missed.NONE)
        .with(
            "executionOptions",
            ExecutionOptionsJson.ofSchedule(schedule.options(), shown.masks()).members());
  }

  private static long amountOf(String period) {
    return Long.parseLong(period.replaceAll("\\D", ""));
  }

  private static String unitOf(String period) {
    return period.replaceAll("[\\d\\s]", "");
  }

  private AjaxReply times(ScheduleService.Shown shown) {
    LongFunction<String> text =
        time ->
            time < 0
                ? "null"
                : DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
                    .format(Instant.ofEpochMilli(time).atZone(clock.getZone()));
    return new AjaxReply()
        .with("submitUser", shown.schedule().user())
        .with("cronExpression", shown.schedule().timing().cron())
        .with("firstSchedTime", text.apply(shown.view().firstTime()))
        .with("nextExecTime", text.apply(shown.view().nextTime()));
  }

  private void list(AzkabanRequest call, AjaxReply answer) {
    answer.withIfAny(
        "items",
        timers.list(call.caller(), Optional.empty()).stream()
            .filter(shown -> shown.schedule().name().equals(Schedule.DEFAULT))
            .map(
                shown -> {
                  String period = shown.schedule().timing().period();
                  return new AjaxReply()
                      .with("scheduleId", shown.schedule().id())
                      .with("projectname", shown.project())
                      .with("flowname", shown.schedule().flow())
                      .with("time", shown.view().firstTime())
                      .with("cron", shown.schedule().timing().cron())
                      .with(
                          "period",
                          period == null
                              ? 0
                              : 1000
                                  * amountOf(period)
                                  * UNIT_SECONDS.getOrDefault(unitOf(period), 0L))
                      .with("history", false)
                      .members();
                })
            .toList());
  }

  private void setSla(AzkabanRequest call) {
    Sla sla = SlaForm.read(call.parameters(), "settings");
    if (sla.rules().isEmpty()) {
      throw RefusedException.invalid("Missing required parameter 'settings[0]'.");
    }
    timers.setSla(call.caller(), id(call), sla);
  }

  private void describeSla(AzkabanRequest call, AjaxReply answer) {
    ScheduleService.Shown shown = timers.get(call.caller(), id(call), Right.READ);
    Sla sla = shown.schedule().options().sla();
    answer
        .with(
            "allJobNames",
            flows.get(call.caller(), shown.project(), shown.schedule().flow()).nodes().stream()
                .map(NodeDefinition::name)
                .toList())
        .withIfAny("slaEmails", sla.emails());
    if (!sla.rules().isEmpty()) {
      answer
          .with("slaAlerters", Map.of("email", Map.of("recipients", sla.emails())))
          .withEach("settings", sla.rules().stream(), ExecutionOptionsJson::ofRule);
    }
  }

  private AjaxReply describeTrigger(ScheduleService.Shown shown) {
    return times(shown)
        .with("maxWaitMin", Duration.ofMillis(shown.schedule().maxWaitMillis()).toMinutes())
        .withIfAny(
            "dependencies",
            shown.schedule().conditions().stream()
                .map(
                    condition ->
                        Map.of(
                            "name",
                            condition.name(),
                            "type",
                            condition.type(),
                            "props",
                            shown.masks().apply(condition.parameters())))
                .toList());
  }

  private void pauseTrigger(AzkabanRequest call, boolean isPaused, AjaxReply answer) {
    long id =
        timers.idOf(
            call.caller(),
            timers.projectName(call.parameters().number("projectId")),
            call.text("flowId"),
            Schedule.DECLARED,
            Right.ADMIN);
    timers.setPaused(call.caller(), id, isPaused, Right.ADMIN);
    answer.with("status", "success");
  }
}
