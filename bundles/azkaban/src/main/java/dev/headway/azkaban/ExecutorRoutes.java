package dev.headway.azkaban;

import dev.headway.application.ApplicationServices;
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
  private final ScheduleService scheduleService;
  private final Map<String, AjaxHandler> routes = new HashMap<>();

  ExecutorRoutes(ApplicationServices application) {
    this.runs = application.runs();
    this.logs = application.logs();
    this.flows = application.flows();
    this.scheduleService = application.schedules();
    routes.put("executeFlow", this::execute);
    routes.put(
        "getRunning",
        (request, reply) ->
            reply.withIfPresent(
                "execIds",
                runs.unfinished(request.caller(), request.project(), request.text("flow"))));
    routes.put(
        "fetchexecflow",
        (request, reply) ->
            ExecutionJson.addRun(runs.get(request.caller(), request.runId()).view(), reply));
    routes.put(
        "fetchexecflowupdate",
        (request, reply) ->
            ExecutionJson.addChanges(
                runs.changes(
                    request.caller(),
                    request.runId(),
                    request.parameters().number("lastUpdateTime")),
                reply));
    routes.put(
        "fetchExecJobLogs",
        (request, reply) -> addLog(request, Optional.of(request.text("jobId")), reply));
    routes.put("fetchExecFlowLogs", (request, reply) -> addLog(request, Optional.empty(), reply));
    routes.put(
        "fetchExecJobStats",
        (request, reply) ->
            ExecutionJson.addStatistics(
                runs.get(request.caller(), request.runId()).node(request.text("jobid")), reply));
    routes.put("fetchscheduledflowgraph", this::describeScheduledGraph);
    routes.put("flowInfo", this::describe);
    routes.put("cancelFlow", (request, reply) -> control(request, RunControl.CANCEL));
    routes.put("pauseFlow", (request, reply) -> control(request, RunControl.PAUSE));
    routes.put("retryFailedJobs", (request, reply) -> control(request, RunControl.RETRY));
    routes.put(
        "resumeFlow",
        (request, reply) ->
            copyRefusalTo("resume", reply, () -> control(request, RunControl.RESUME)));
    // Workers register themselves, so there is no list to reload.
    routes.put("reloadExecutors", withStatus(application.site()::requireAdmin));
    routes.put(
        "enableQueueProcessor",
        withStatus(caller -> application.site().setAdmitting(caller, true)));
    routes.put(
        "disableQueueProcessor",
        withStatus(caller -> application.site().setAdmitting(caller, false)));
  }

  Reply answer(AzkabanRequest request) {
    return new AjaxReply()
        .fillWith(reply -> AjaxHandler.dispatch(routes, request, reply))
        .toReply();
  }

  private void control(AzkabanRequest request, RunControl control) {
    runs.control(request.caller(), request.runId(), control, RetryOptions.DEFAULT);
  }

  private static AjaxHandler withStatus(Consumer<Caller> action) {
    return (request, reply) -> {
      reply.with("status", "error");
      action.accept(request.caller());
      reply.with("status", "success");
    };
  }

  /**
   * Runs the action. If it is refused, also puts the message in the named member, where Azkaban's
   * clients look for it. The message is under {@code error} too.
   */
  private static void copyRefusalTo(String name, AjaxReply reply, Runnable action) {
    try {
      action.run();
    } catch (RefusedException refusal) {
      reply.with(name, refusal.getMessage());
      throw refusal;
    }
  }

  private void execute(AzkabanRequest request, AjaxReply reply) {
    reply.with("project", request.project()).with("flow", request.text("flow"));
    RunOptions options = RunOptionsForm.read(request.parameters());
    // This value remains in the reply if the run is refused.
    reply.with("execid", -1);
    copyRefusalTo(
        "message",
        reply,
        () -> {
          JobSubmissionProtocol.Submitted run =
              runs.submit(
                  request.caller(),
                  request.project(),
                  request.text("flow"),
                  options,
                  Optional.empty(),
                  Strictness.LENIENT);
          String warnings =
              run.warnings().stream().map(warning -> warning + " ").collect(Collectors.joining());
          reply
              .with("execid", run.runId())
              .with(
                  "message",
                  warnings + "Execution queued successfully with exec id " + run.runId());
        });
  }

  private void describe(AzkabanRequest request, AjaxReply reply) {
    if (request.parameters().has("execid")) {
      ExecutionOptionsJson.add(runs.get(request.caller(), request.runId()), reply);
    } else {
      FlowService.Flow flow = flows.get(request.caller(), request.project(), request.text("flow"));
      ExecutionOptionsJson.addRecipients(
          MailOptions.DEFAULT, flow.definition().settingsOf(flow.flow()), reply);
      defaultSchedule(request)
          .ifPresent(details -> reply.with("scheduled", details.view().nextTime()));
    }
  }

  private Optional<ScheduleService.ScheduleDetails> defaultSchedule(AzkabanRequest request) {
    return scheduleService.find(
        request.caller(), request.project(), request.text("flow"), Schedule.DEFAULT);
  }

  private void describeScheduledGraph(AzkabanRequest request, AjaxReply reply) {
    Schedule schedule =
        scheduleService
            .get(
                request.caller(),
                scheduleService.idOf(
                    request.caller(),
                    request.project(),
                    request.text("flow"),
                    Schedule.DEFAULT,
                    Right.EXECUTE),
                Right.EXECUTE)
            .schedule();
    FlowService.Flow flow = flows.get(request.caller(), request.project(), schedule.flow());
    reply
        .with("execid", -1)
        .with("project", flow.project().name())
        .with("projectId", flow.project().id())
        .with("submitUser", schedule.user())
        .with("submitTime", -1);
    GraphJson.addUnstarted(
        flow,
        "",
        Set.copyOf(schedule.options().disabled()),
        GraphJson.unstarted(reply, schedule.flow(), schedule.flow(), null, false));
  }

  private void addLog(AzkabanRequest request, Optional<String> job, AjaxReply reply) {
    request.exchange().requireMemory(request.parameters().count("length", 0));
    LogPage page =
        logs.page(
            request.caller(),
            new LogService.LogId(request.runId(), job, OptionalInt.empty(), attempt(request)),
            request.parameters().number("offset"),
            request.parameters().count("length"));
    reply
        .with("data", Html.escapeToAscii(page.text()))
        .with("offset", page.offset())
        .with("length", page.length());
  }

  private static OptionalInt attempt(AzkabanRequest request) {
    return request.parameters().has("attempt")
        ? OptionalInt.of(request.parameters().count("attempt"))
        : OptionalInt.empty();
  }
}
