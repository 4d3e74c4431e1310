package dev.headway.cli.azkaban.schedule;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.headway.api.run.OptionsJson;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.api.schedule.ScheduleOwner;
import dev.headway.api.schedule.ScheduleSetting;
import dev.headway.api.user.UserJson;
import dev.headway.cli.azkaban.source.AzkabanJson;
import dev.headway.cli.azkaban.source.AzkabanProject;
import dev.headway.cli.azkaban.source.AzkabanTimes;
import dev.headway.cli.azkaban.source.ExecutionHistory;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.report.ImportReport;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Copies the schedules of one project, and checks the triggers that its upload has created.
 *
 * @param includesIdle whether to copy a schedule that did not run at its last due time
 * @param importer the user who is logged in to Headway
 */
public record ScheduleImport(
    AzkabanProject source,
    ProjectDefinition project,
    AzkabanTimes times,
    ApiClient target,
    UserJson importer,
    Timetable.Reader timetables,
    boolean includesIdle,
    ImportReport report) {

  /** Copies a flow's schedule, unless it has none or a person has resumed the copy. */
  public void copySchedule(FlowDefinition flow, boolean isLockedInAzkaban, boolean isLockedHere)
      throws IOException, InterruptedException {
    Optional<AzkabanJson> found = source.schedule(flow.id());
    if (found.isEmpty()) {
      return;
    }
    AzkabanJson schedule = found.get();
    String title = "The schedule of " + flow.id();
    Optional<ScheduleJson> current = target.find(path(flow, Schedule.DEFAULT), ScheduleJson.class);
    if (current.filter(ScheduleImport::wasResumed).isPresent()) {
      reportResumed(title, current.get());
      return;
    }
    if (isLockedHere && current.isPresent()) {
      report.note(title + " is left as it is, because the flow is locked here.");
      return;
    }
    NextTimeCheck check = nextTimeCheck();
    long first = times.firstTime(source.name(), flow.id(), schedule);
    long next =
        times
            .nextTime(schedule)
            .filter(time -> time >= check.now() - ExecutionHistory.MAX_LAG_MILLIS)
            .orElseThrow(
                () ->
                    RefusedException.invalid(
                        "It has no next time in Azkaban, so it seems to have ended."));
    ExecutionHistory history = new ExecutionHistory(source, flow.id());
    TimingConverter.Result converted =
        new TimingConverter(schedule, first, next, history, check, report, title)
            .convert(current.flatMap(old -> old.setting().zone()));
    // A locked flow starts no runs, so its history says nothing about the schedule.
    String evidence =
        checkLastRun(
            isLockedInAzkaban ? OptionalLong.empty() : converted.lastDue(),
            history,
            schedule.text("submitUser"));
    ScheduleSetting setting = setting(schedule, converted.timing(), options(schedule, flow, title));
    if (report.change(
        "the schedule of %s, paused. Its next time is %s in %s"
            .formatted(flow.id(), times.format(next), times.zone()),
        () -> target.send("PUT", path(flow, Schedule.DEFAULT), setting))) {
      report.note(
          "Azkaban does not tell whether the schedule of %s is active, or when it ends. %s The copy has no end."
              .formatted(flow.id(), evidence));
      setOwner(flow, Schedule.DEFAULT, title, schedule.text("submitUser"));
    }
  }

  /**
   * Azkaban keeps giving a next time for a schedule that has ended, so only its runs show that it
   * is alive.
   */
  private String checkLastRun(OptionalLong lastDue, ExecutionHistory history, String user)
      throws IOException, InterruptedException {
    if (lastDue.isEmpty()) {
      return "No run shows whether it is.";
    }
    String due = times.format(lastDue.getAsLong());
    if (history.hasRunAt(lastDue.getAsLong(), user)) {
      return "It ran at its last due time, %s.".formatted(due);
    }
    if (history.wasRunningAt(lastDue.getAsLong())) {
      return "The flow was still running at its last due time, %s.".formatted(due);
    }
    if (!includesIdle) {
      throw RefusedException.invalid(
          "It did not run at its last due time, %s, so it seems to have ended. Azkaban does not tell whether a schedule is active. To copy it anyway, add --include-idle."
              .formatted(due));
    }
    return "It did not run at its last due time, %s.".formatted(due);
  }

  private OptionsJson options(AzkabanJson schedule, FlowDefinition flow, String title)
      throws InterruptedException {
    if (!schedule.has("executionOptions")) {
      report.problem(title + " gets the default options, because Azkaban does not tell its own.");
    }
    AtomicReference<AzkabanJson> sla = new AtomicReference<>(new AzkabanJson(new JsonObject()));
    report.attempt("the SLA of " + flow.id(), () -> sla.set(source.sla(schedule)));
    return new OptionsConverter(project, flow, report, title)
        .convert(schedule.child("executionOptions"), requireNonNull(sla.get()));
  }

  private static ScheduleSetting setting(AzkabanJson schedule, Timing timing, OptionsJson options) {
    return new ScheduleSetting(
        Optional.ofNullable(timing.cron()),
        Optional.ofNullable(timing.period()),
        Optional.of(timing.zone()),
        Optional.of(timing.start())
            .filter(start -> start >= 0)
            .map(start -> Times.format(start, ZoneId.of(timing.zone()))),
        Optional.empty(),
        Optional.of(
            schedule.isTrue("backExecuteOnce") ? Schedule.Missed.LATEST : Schedule.Missed.NONE),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(true),
        Optional.of(options));
  }

  /**
   * Reports the trigger in a flow's file, and gives it the user and checks the next time that it
   * has in Azkaban.
   */
  public void copyTrigger(FlowDefinition flow) throws IOException, InterruptedException {
    if (flow.trigger() == null) {
      return;
    }
    String title = "The trigger of " + flow.id();
    Optional<AzkabanJson> trigger = source.trigger(flow.id());
    Optional<ScheduleJson> current = target.find(path(flow, Schedule.DECLARED), ScheduleJson.class);
    if (current.filter(ScheduleImport::wasResumed).isPresent()) {
      trigger.ifPresent(any -> reportResumed(title, current.get()));
      return;
    }
    String resume =
        "'headway schedule resume %s %s --name trigger' starts it."
            .formatted(source.name(), flow.id());
    Optional<Long> next = trigger.flatMap(times::nextTime);
    if (next.isEmpty()) {
      report.note(
          "%s arrives paused. Azkaban has no next time for it, so it does not run there. %s"
              .formatted(title, resume));
      return;
    }
    report.note(
        "%s arrives paused. Azkaban does not tell whether it is active there. %s"
            .formatted(title, resume));
    String zone =
        project.settingsOf(flow).getOrDefault("headway.schedule.zone", times.zone().getId());
    nextTimeCheck()
        .difference(new Timing(flow.trigger().cron(), null, zone, -1, -1), next.get())
        .ifPresent(text -> report.problem(title + " will run at other times. " + text));
    setOwner(flow, Schedule.DECLARED, title, trigger.orElseThrow().text("submitUser"));
  }

  /**
   * The owner matters because a job acts as the user who started its run, unless it sets
   * user.to.proxy.
   */
  private void setOwner(FlowDefinition flow, String name, String title, String user)
      throws InterruptedException {
    if (user.equals(importer.name())) {
      return;
    }
    try {
      if (report.isDryRun()) {
        target.get(ApiClient.path("users", user), UserJson.class);
      } else {
        target.send("PUT", path(flow, name) + "/owner", new ScheduleOwner(user));
      }
    } catch (RefusedException refusal) {
      report.problem(
          "%s runs as %s in Azkaban, but will run as %s. %s"
              .formatted(title, user, importer.name(), refusal.getMessage()));
    }
  }

  private void reportResumed(String title, ScheduleJson current) {
    if (current.pause().isEmpty()) {
      report.problem(
          title
              + " is active here and still exists in Azkaban, so the flow may run twice. Remove one of them.");
    } else {
      report.note(title + " has been in use here, so it is left as it is.");
    }
  }

  /** Whether a schedule has ever been active on this server. */
  public static boolean wasResumed(ScheduleJson schedule) {
    return !schedule.pause().equals(Optional.of(Schedule.CREATED_PAUSED));
  }

  private NextTimeCheck nextTimeCheck() {
    return new NextTimeCheck(timetables, times, System.currentTimeMillis());
  }

  private String path(FlowDefinition flow, String name) {
    return ApiClient.path("projects", source.name(), "flows", flow.id(), "schedules", name);
  }
}
