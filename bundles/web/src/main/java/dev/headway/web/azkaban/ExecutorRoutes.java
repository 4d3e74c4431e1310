package dev.headway.web.azkaban;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Control;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.run.LogPage;
import dev.headway.core.run.MailOptions;
import dev.headway.core.run.RetryOptions;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.Strictness;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.user.Right;
import dev.headway.web.action.Actions;
import dev.headway.web.action.Flows;
import dev.headway.web.action.Logs;
import dev.headway.web.action.Runs;
import dev.headway.web.action.Timers;
import dev.headway.web.http.Reply;
import dev.headway.web.login.Caller;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** {@code /executor}: starting, watching and steering runs. */
final class ExecutorRoutes {

  private final Runs runs;
  private final Logs logs;
  private final Flows flows;
  private final Timers timers;
  private final Map<String, Ajax> routes = new HashMap<>();

  ExecutorRoutes(Actions actions) {
    this.runs = actions.runs();
    this.logs = actions.logs();
    this.flows = actions.flows();
    this.timers = actions.timers();
    routes.put("executeFlow", this::execute);
    routes.put(
        "getRunning",
        (call, answer) ->
            answer.withIfAny(
                "execIds", runs.unfinished(call.caller(), call.project(), call.text("flow"))));
    routes.put(
        "fetchexecflow",
        (call, answer) -> RunJson.addRun(runs.get(call.caller(), call.runId()).view(), answer));
    routes.put(
        "fetchexecflowupdate",
        (call, answer) ->
            RunJson.addChanges(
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
            RunJson.addStatistics(
                runs.get(call.caller(), call.runId()).node(call.text("jobid")), answer));
    routes.put("fetchscheduledflowgraph", this::drawScheduled);
    routes.put("flowInfo", this::describe);
    routes.put("cancelFlow", (call, answer) -> control(call, Control.CANCEL));
    routes.put("pauseFlow", (call, answer) -> control(call, Control.PAUSE));
    routes.put("retryFailedJobs", (call, answer) -> control(call, Control.RETRY));
    routes.put(
        "resumeFlow",
        (call, answer) -> alsoUnder("resume", answer, () -> control(call, Control.RESUME)));
    // Workers announce themselves, so there is no list to load again.
    routes.put("reloadExecutors", withStatus(actions.site()::requireAdmin));
    routes.put(
        "enableQueueProcessor", withStatus(caller -> actions.site().setAdmitting(caller, true)));
    routes.put(
        "disableQueueProcessor", withStatus(caller -> actions.site().setAdmitting(caller, false)));
  }

  Reply answer(Call call) {
    return new Answer().filledBy(answer -> Ajax.dispatch(routes, call, answer)).toReply();
  }

  private void control(Call call, Control control) {
    runs.control(call.caller(), call.runId(), control, RetryOptions.DEFAULT);
  }

  private static Ajax withStatus(Consumer<Caller> action) {
    return (call, answer) -> {
      answer.with("status", "error");
      action.accept(call.caller());
      answer.with("status", "success");
    };
  }

  /** Where Azkaban's clients look for a refusal's text. It is under {@code error} too. */
  private static void alsoUnder(String name, Answer answer, Runnable action) {
    try {
      action.run();
    } catch (RefusedException refusal) {
      answer.with(name, refusal.getMessage());
      throw refusal;
    }
  }

  private void execute(Call call, Answer answer) {
    answer.with("project", call.project()).with("flow", call.text("flow"));
    RunOptions options = RunOptionsForm.read(call.parameters());
    // Stays if the run is refused.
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

  private void describe(Call call, Answer answer) {
    if (call.parameters().has("execid")) {
      OptionsJson.add(runs.get(call.caller(), call.runId()), answer);
    } else {
      Flows.Flow flow = flows.get(call.caller(), call.project(), call.text("flow"));
      OptionsJson.addRecipients(
          MailOptions.DEFAULT, flow.definition().settingsOf(flow.flow()), answer);
      defaultSchedule(call).ifPresent(shown -> answer.with("scheduled", shown.view().nextTime()));
    }
  }

  private Optional<Timers.Shown> defaultSchedule(Call call) {
    return timers.find(call.caller(), call.project(), call.text("flow"), Schedule.DEFAULT);
  }

  private void drawScheduled(Call call, Answer answer) {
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
    Flows.Flow flow = flows.get(call.caller(), call.project(), schedule.flow());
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

  private void addLog(Call call, Optional<String> job, Answer answer) {
    call.exchange().requireRoom(call.parameters().count("length", 0));
    LogPage page =
        logs.page(
            call.caller(),
            new Logs.Name(call.runId(), job, OptionalInt.empty(), attempt(call)),
            call.parameters().number("offset"),
            call.parameters().count("length"));
    answer
        .with("data", Html.escapeToAscii(page.text()))
        .with("offset", page.offset())
        .with("length", page.length());
  }

  private static OptionalInt attempt(Call call) {
    return call.parameters().has("attempt")
        ? OptionalInt.of(call.parameters().count("attempt"))
        : OptionalInt.empty();
  }
}
