package dev.headway.azkaban;

import dev.headway.application.Application;
import dev.headway.application.FlowService;
import dev.headway.application.LogService;
import dev.headway.application.RunService;
import dev.headway.application.ScheduleService;
import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.http.Reply;
import dev.headway.internal.log.LogPage;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RetryOptions;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.trigger.Schedule;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Serves {@code /executor}, which starts, reads and controls runs. */
final class ExecutorRoutes {

  private final RunService runs;
  private final LogService logs;
  private final FlowService flows;
  private final ScheduleService timers;
  private final Map<String, AjaxHandler> routes = new HashMap<>();

  ExecutorRoutes(Application actions) {
    this.runs = actions.runs();
    this.logs = actions.logs();
    this.flows = actions.flows();
    this.timers = actions.schedules();
    routes.put("executeFlow", this::execute);
    routes.put(
        "getRunning",
        (call, answer) ->
            answer.withIfAny(
                "execIds", runs.unfinished(call.caller(), call.project(), call.text("flow"))));
    routes.put(
        "fetchexecflow",
        (call, answer) ->
            ExecutionJson.addRun(runs.get(call.caller(), call.runId()).view(), answer));
    routes.put(
        "fetchexecflowupdate",
        (call, answer) ->
            ExecutionJson.addChanges(
                runs.changes(
                    call.caller(), call.runId(), call.parameters().number("lastUpdateTime")),
                answer));
    routes.put(
        "fetchExecJobLogs",
        (call, answer) -> addLog(call, Optional.of(call.text("jobId")), answer));
    routes.put("fetchExecFlowLogs", (call, answer) -> addLog(call, Optional.empty(), answer));
    routes.put(
        "fetchExecJobStats",
        (call, answer) ->
            ExecutionJson.addStatistics(
                runs.get(call.caller(), call.runId()).node(call.text("jobid")), answer));
    routes.put("fetchscheduledflowgraph", this::drawScheduled);
    routes.put("flowInfo", this::describe);
    routes.put("cancelFlow", (call, answer) -> control(call, RunControl.CANCEL));
    routes.put("pauseFlow", (call, answer) -> control(call, RunControl.PAUSE));
    routes.put("retryFailedJobs", (call, answer) -> control(call, RunControl.RETRY));
    routes.put(
        "resumeFlow",
        (call, answer) -> alsoUnder("resume", answer, () -> control(call, RunControl.RESUME)));
    // Workers register themselves, so there is no list to reload.
    routes.put("reloadExecutors", withStatus(actions.site()::requireAdmin));
    routes.put(
        "enableQueueProcessor", withStatus(caller -> actions.site().setAdmitting(caller, true)));
    routes.put(
        "disableQueueProcessor", withStatus(caller -> actions.site().setAdmitting(caller, false)));
  }

  Reply answer(AzkabanRequest call) {
    return new AjaxReply().filledBy(answer -> AjaxHandler.dispatch(routes, call, answer)).toReply();
  }

  private void control(AzkabanRequest call, RunControl control) {
    runs.control(call.caller(), call.runId(), control, RetryOptions.DEFAULT);
  }

  private static AjaxHandler withStatus(Consumer<Caller> action) {
    return (call, answer) -> {
      answer.with("status", "error");
      action.accept(call.caller());
      answer.with("status", "success");
    };
  }

  /**
   * Runs the action. If it is refused, also puts the message in the named member, where Azkaban's
   * clients look for it. The message is under {@code error} too.
   */
  private static void alsoUnder(String name, AjaxReply answer, Runnable action) {
    try {
      action.run();
    } catch (RefusedException refusal) {
      answer.with(name, refusal.getMessage());
      throw refusal;
    }
  }

  private void execute(AzkabanRequest call, AjaxReply answer) {
    answer.with("project", call.project()).with("flow", call.text("flow"));
    RunOptions options = RunOptionsForm.read(call.parameters());
    // This value remains in the reply if the run is refused.
    answer.with("execid", -1);
    alsoUnder(
        "message",
        answer,
        () -> {
          JobSubmissionProtocol.Submitted run =
              runs.submit(
                  call.caller(),
                  call.project(),
                  call.text("flow"),
                  options,
                  Optional.empty(),
                  Strictness.LENIENT);
          String warnings =
              run.warnings().stream().map(warning -> warning + " ").collect(Collectors.joining());
          answer
              .with("execid", run.runId())
              .with(
                  "message",
                  warnings + "Execution queued successfully with exec id " + run.runId());
        });
  }

  private void describe(AzkabanRequest call, AjaxReply answer) {
    if (call.parameters().has("execid")) {
      ExecutionOptionsJson.add(runs.get(call.caller(), call.runId()), answer);
    } else {
      FlowService.Flow flow = flows.get(call.caller(), call.project(), call.text("flow"));
      ExecutionOptionsJson.addRecipients(
          MailOptions.DEFAULT, flow.definition().settingsOf(flow.flow()), answer);
      defaultSchedule(call).ifPresent(shown -> answer.with("scheduled", shown.view().nextTime()));
    }
  }

  private Optional<ScheduleService.Shown> defaultSchedule(AzkabanRequest call) {
    return timers.find(call.caller(), call.project(), call.text("flow"), Schedule.DEFAULT);
  }

  private void drawScheduled(AzkabanRequest call, AjaxReply answer) {
    Schedule schedule =
        timers
            .get(
                call.caller(),
                timers.idOf(
                    call.caller(),
                    call.project(),
                    call.text("flow"),
                    Schedule.DEFAULT,
                    Right.EXECUTE),
                Right.EXECUTE)
            .schedule();
    FlowService.Flow flow = flows.get(call.caller(), call.project(), schedule.flow());
    answer
        .with("execid", -1)
        .with("project", flow.project().name())
        .with("projectId", flow.project().id())
        .with("submitUser", schedule.user())
        .with("submitTime", -1);
    GraphJson.addUnstarted(
        flow,
        "",
        Set.copyOf(schedule.options().disabled()),
        GraphJson.unstarted(answer, schedule.flow(), schedule.flow(), null, false));
  }

  private void addLog(AzkabanRequest call, Optional<String> job, AjaxReply answer) {
    call.exchange().requireRoom(call.parameters().count("length", 0));
    LogPage page =
        logs.page(
            call.caller(),
            new LogService.Name(call.runId(), job, OptionalInt.empty(), attempt(call)),
            call.parameters().number("offset"),
            call.parameters().count("length"));
    answer
        .with("data", Html.escapeToAscii(page.text()))
        .with("offset", page.offset())
        .with("length", page.length());
  }

  private static OptionalInt attempt(AzkabanRequest call) {
    return call.parameters().has("attempt")
        ? OptionalInt.of(call.parameters().count("attempt"))
        : OptionalInt.empty();
  }
}
