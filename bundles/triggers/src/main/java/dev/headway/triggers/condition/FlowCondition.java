package dev.headway.triggers.condition;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Times;
import dev.headway.core.run.Occasion;
import dev.headway.core.trigger.TriggerCondition;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import dev.headway.triggers.interval.IntervalCompletion;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Optional;

/**
 * The condition that another flow's done intervals cover the tick's whole interval: for example one
 * daily interval, or twenty-four hourly ones. If the other flow ticks at different times, it need
 * only be done up to its own last tick. Otherwise a report at 04:00 would wait for the next day's
 * load at 03:00.
 */
record FlowCondition(
    IntervalCompletion completion,
    ProjectCatalog catalog,
    TriggerConditionEvaluator.MainSchedules schedules,
    Timetable.Reader timetables,
    Clock clock)
    implements TriggerConditionCheck {
  @Override
  public Optional<String> missing(TriggerCondition.Question question) {
    String flow = requireNonNull(question.parameters().get("flow"));
    String name = question.parameters().get("project");
    Optional<Project> project =
        name == null ? catalog.find(question.projectId()) : catalog.find(name);
    if (project.isEmpty()) {
      return Optional.of("the project " + name + " to exist");
    }
    if (catalog.definition(project.get()).runnableFlow(flow).isEmpty()) {
      return Optional.of("the flow %s/%s to exist".formatted(project.get().name(), flow));
    }
    Occasion occasion = question.occasion();
    Optional<Schedule> schedule = schedules.of(project.get().id(), flow);
    Timetable ticks =
        timetables.read(
            schedule.map(Schedule::timing).orElse(Timing.eachMidnight(clock.getZone())));
    long end = ticks.before(occasion.intervalEnd() + 1);
    return completion
        .of(project.get().id(), flow, schedule.map(Schedule::options).orElse(RunOptions.DEFAULT))
        .firstGap(
            end > occasion.intervalStart() ? occasion.intervalStart() : ticks.before(end), end)
        .map(
            gap ->
                "%s/%s to succeed for the data from %s on%s"
                    .formatted(
                        project.get().name(),
                        flow,
                        Times.format(gap.start(), ZoneId.of(occasion.zone())),
                        // The detail names jobs, and whoever reads the reason may have no rights in
                        // the other project.
                        project.get().id() == question.projectId() ? gap.detail() : ""));
  }
}
