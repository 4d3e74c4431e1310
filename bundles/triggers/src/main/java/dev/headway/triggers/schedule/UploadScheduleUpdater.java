package dev.headway.triggers.schedule;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.core.project.TriggerDefinition;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.UploadChange;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Timetable;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Updates a project's schedules to match its latest version. The caller must hold the lock of
 * {@link ScheduleManager}.
 */
record UploadScheduleUpdater(
    ScheduleManager scheduleManager, Timetable.Reader timetables, Clock clock) {
  /**
   * A stored pause is recognised as caused by an upload from this text, so the text must not
   * change.
   */
  private static final String FLOW_IS_GONE = "Version %d has no flow of this name.";

  private static final Pattern PAUSED_BY_UPLOAD =
      Pattern.compile("Version \\d+ has no flow of this name\\.");

  /** What a new version does to one of the project's schedules. */
  enum ScheduleChange {
    KEEP,
    PAUSE,
    RESUME,
    DELETE;

    static ScheduleChange on(Schedule schedule, ProjectDefinition version) {
      Optional<FlowDefinition> flow = version.runnableFlow(schedule.flow());
      if (flow.isEmpty()) {
        return schedule.pause() == null ? PAUSE : KEEP;
      }
      if (schedule.name().equals(Schedule.DECLARED) && flow.get().trigger() == null) {
        return DELETE;
      }
      return PAUSED_BY_UPLOAD.matcher(String.valueOf(schedule.pause())).matches() ? RESUME : KEEP;
    }
  }

  /** Returns the changes that {@link #update} would make to the schedules of a project. */
  static List<UploadChange> preview(
      List<Schedule> schedules, ProjectDefinition current, ProjectDefinition next) {
    List<UploadChange> changes =
        new ArrayList<>(UploadChange.between(triggersOf(current), triggersOf(next)));
    // The trigger of a flow that is removed is paused, and not deleted.
    changes.removeIf(change -> change.kind() == UploadChange.Kind.REMOVED);
    for (Schedule schedule : schedules) {
      String name = schedule.flow() + "/" + schedule.name();
      switch (ScheduleChange.on(schedule, next)) {
        case KEEP -> {}
        case PAUSE -> changes.add(new UploadChange(UploadChange.Kind.PAUSED, name));
        case DELETE -> changes.add(new UploadChange(UploadChange.Kind.REMOVED, name));
        case RESUME -> {
          changes.remove(new UploadChange(UploadChange.Kind.ADDED, name));
          changes.add(new UploadChange(UploadChange.Kind.RESUMED, name));
        }
      }
    }
    changes.sort(Comparator.comparing(UploadChange::name));
    return changes;
  }

  /** Returns what defines each trigger, without the lines on which it is written. */
  private static Map<String, List<Object>> triggersOf(ProjectDefinition version) {
    Map<String, List<Object>> triggers = new HashMap<>();
    for (FlowDefinition flow : version.flows().values()) {
      TriggerDefinition trigger = flow.trigger();
      if (trigger != null) {
        Map<String, String> settings = Property.values(flow.config());
        settings.keySet().removeIf(key -> !key.startsWith(DeclaredSchedule.PREFIX));
        triggers.put(
            flow.id() + "/" + Schedule.DECLARED,
            List.of(trigger.cron(), trigger.maxWaitMinutes(), trigger.dependencies(), settings));
      }
    }
    return triggers;
  }

  /**
   * Updates the schedules, and returns messages for the uploader in addition to those of the
   * review.
   *
   * @param imported the time zone of the Azkaban server that the project is imported from, if it is
   */
  List<String> update(Project project, ProjectDefinition definition, Optional<ZoneId> imported) {
    List<String> messages = new ArrayList<>();
    // Update the triggers first, so that the missed ticks of a resumed trigger use its new
    // definition.
    for (FlowDefinition flow : definition.flows().values()) {
      if (flow.trigger() != null) {
        declare(project, flow, imported).ifPresent(messages::add);
      }
    }
    for (Schedule schedule : scheduleManager.ofProject(project.id())) {
      definition
          .runnableFlow(schedule.flow())
          .flatMap(flow -> protectSecrets(schedule, flow))
          .ifPresent(messages::add);
      switch (ScheduleChange.on(schedule, definition)) {
        case KEEP -> scheduleManager.updateWaiting(schedule.id());
        case PAUSE ->
            scheduleManager.change(
                schedule.id(), any -> any.withPause(FLOW_IS_GONE.formatted(project.version())));
        case RESUME -> messages.add(resume(schedule));
        case DELETE -> scheduleManager.delete(schedule.id());
      }
    }
    return messages;
  }

  /** Hides the value of a parameter that the flow has only now declared as a secret. */
  private Optional<String> protectSecrets(Schedule schedule, FlowDefinition flow) {
    RunOptions options = schedule.options().withSecretsProtected(flow);
    return options.equals(schedule.options())
        ? Optional.empty()
        : refusalOf(() -> scheduleManager.change(schedule.id(), any -> any.withOptions(options)))
            .map(
                why ->
                    "The schedule '%s' of flow %s shows the value of a secret parameter until it is set again."
                        .formatted(schedule.name(), schedule.flow()));
  }

  private String resume(Schedule schedule) {
    String subject = "The schedule '%s' of flow %s".formatted(schedule.name(), schedule.flow());
    return refusalOf(() -> scheduleManager.change(schedule.id(), any -> any.withPause(null)))
        .map(why -> subject + " stays paused. " + why)
        .orElse(subject + " is resumed, since this version has the flow again.");
  }

  /**
   * Creates or updates the schedule that a flow declares, keeping any pause. Only a version that
   * was stored before triggers were validated can be refused here, and the schedule then stays
   * unchanged.
   */
  private Optional<String> declare(
      Project project, FlowDefinition flow, Optional<ZoneId> imported) {
    Optional<Schedule> before =
        scheduleManager
            .named(project.id(), flow.id(), Schedule.DECLARED)
            .map(entry -> entry.schedule);
    ZoneId zone =
        imported
            .or(() -> before.map(old -> ZoneId.of(old.timing().zone())))
            .orElse(clock.getZone());
    String pause =
        before.isPresent()
            ? before.get().pause()
            : imported.isPresent() ? Schedule.CREATED_PAUSED : null;
    return refusalOf(
            () -> {
              Schedule declared = DeclaredSchedule.of(project, flow, clock.withZone(zone), pause);
              timetables.read(declared.timing());
              scheduleManager.replace(declared);
            })
        .map(
            why ->
                "The trigger of flow %s %s. %s"
                    .formatted(
                        flow.id(), before.isPresent() ? "stays as it was" : "starts nothing", why));
  }

  private static Optional<String> refusalOf(Runnable change) {
    try {
      change.run();
      return Optional.empty();
    } catch (RefusedException refusal) {
      if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
        throw refusal;
      }
      return Optional.of(String.valueOf(refusal.getMessage()));
    }
  }
}
