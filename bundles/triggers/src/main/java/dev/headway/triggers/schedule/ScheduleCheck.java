package dev.headway.triggers.schedule;

import dev.headway.core.RefusedException;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.run.JobSubmissionProtocol;
import dev.headway.core.trigger.Schedule;
import dev.headway.core.trigger.Timetable;
import dev.headway.triggers.condition.Conditions;

/** What is refused before a schedule is stored. */
record ScheduleCheck(ProjectCatalog catalog, JobSubmissionProtocol tracker, Conditions conditions) {
  private static final int MOST_CONDITIONS = 100;

  void whole(Schedule schedule, Timetable timetable, long now) {
    if (!schedule.name().matches("[\\w.-]{1,64}")) {
      throw RefusedException.invalid(
          "A schedule's name is up to 64 letters, digits, '_', '.' or '-'.");
    }
    if (schedule.name().equals(Schedule.DECLARED)) {
      throw RefusedException.conflict(
          "The schedule named 'trigger' is set by the flow's own file.");
    }
    if (timetable.next(now).isEmpty()) {
      throw RefusedException.invalid(
          schedule.timing().cron() != null
              ? "With this 'cron', 'start' and 'end', the schedule would never fire again."
              : "With this 'start' and 'end', the schedule has no tick in the future.");
    }
    conditionsAndDeadline(schedule);
    if (flowAndOptions(schedule).rules().locks().containsKey(schedule.flow())) {
      throw RefusedException.conflict(
          "Flow %s is locked, so it cannot be scheduled.".formatted(schedule.flow()));
    }
  }

  Project flowAndOptions(Schedule schedule) {
    Project project =
        catalog
            .find(schedule.projectId())
            .orElseThrow(() -> RefusedException.notFound("The project has been purged."));
    tracker.check(project, schedule.flow(), schedule.options());
    return project;
  }

  void conditionsAndDeadline(Schedule schedule) {
    if (schedule.deadline() != null
        && !schedule.deadline().matches("([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d)?")) {
      throw RefusedException.invalid(
          "'deadline' must be a time of day such as 07:00, not '%s'."
              .formatted(schedule.deadline()));
    }
    if (schedule.conditions().size() > MOST_CONDITIONS) {
      throw RefusedException.invalid(
          "A schedule can have up to %d conditions.".formatted(MOST_CONDITIONS));
    }
    schedule.conditions().forEach(condition -> conditions.check(schedule.flow(), condition));
  }

  boolean needsPrevious(Schedule schedule) {
    return conditions.needsPrevious(schedule.projectId(), schedule.flow());
  }
}
