package dev.headway.triggers.schedule;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Timetable;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Brings a project's schedules into line with its latest version. Its caller holds the book's lock.
 */
record UploadFollower(
    ScheduleBook book, ScheduleCheck check, Timetable.Reader timetables, Clock clock) {
  /**
   * Returns the warnings for whoever uploaded it.
   *
   * @param imported the zone of the Azkaban that it comes from, if it does
   */
  List<String> follow(Project project, ProjectDefinition definition, Optional<ZoneId> imported) {
    List<String> warnings = new ArrayList<>();
    for (Schedule schedule : book.ofProject(project.id())) {
      adapt(schedule, definition.runnableFlow(schedule.flow()), project.version())
          .ifPresent(warnings::add);
    }
    for (FlowDefinition flow : definition.flows().values()) {
      if (flow.trigger() != null) {
        declare(project, flow, imported).ifPresent(warnings::add);
      }
    }
    return warnings;
  }

  private Optional<String> adapt(Schedule schedule, Optional<FlowDefinition> flow, int version) {
    if (schedule.name().equals(Schedule.DECLARED) && flow.map(FlowDefinition::trigger).isEmpty()) {
      book.delete(schedule.id());
    } else if (flow.isPresent()) {
      book.reconsiderWaiting(schedule.id());
    } else if (schedule.pause() == null) {
      book.change(
          schedule.id(),
          any -> any.withPause("Version %d has no flow of this name.".formatted(version)));
      return Optional.of(
          "The schedule '%s' of flow %s is paused, since this version has no such flow."
              .formatted(schedule.name(), schedule.flow()));
    }
    return Optional.empty();
  }

  /** A schedule that somebody has paused stays so through uploads. */
  private Optional<String> declare(
      Project project, FlowDefinition flow, Optional<ZoneId> imported) {
    Optional<Schedule> before =
        book.named(project.id(), flow.id(), Schedule.DECLARED).map(entry -> entry.schedule);
    ZoneId zone =
        imported
            .or(() -> before.map(old -> ZoneId.of(old.timing().zone())))
            .orElse(clock.getZone());
    String pause =
        before.isPresent()
            ? before.get().pause()
            : imported.isPresent() ? Schedule.NOT_BEGUN : null;
    try {
      Schedule declared = Declaration.of(project, flow, clock.withZone(zone), pause);
      check.conditionsAndDeadline(declared);
      timetables.read(declared.timing());
      book.replace(declared);
      return Optional.empty();
    } catch (RefusedException refusal) {
      if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
        throw refusal;
      }
      before.ifPresent(stale -> book.delete(stale.id()));
      return Optional.of(
          "The trigger of flow %s starts nothing. %s".formatted(flow.id(), refusal.getMessage()));
    }
  }
}
