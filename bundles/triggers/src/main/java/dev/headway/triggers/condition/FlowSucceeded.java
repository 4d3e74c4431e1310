package dev.headway.triggers.condition;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Times;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.core.store.TriggerStore;
import dev.headway.core.trigger.Timetable;
import dev.headway.core.trigger.TriggerCondition;
import java.time.ZoneId;
import java.util.Optional;

/**
 * Another flow's successful runs cover the tick's whole interval: one for one, or twenty-four
 * hourly ones for a daily. If it ticks at other times, that is up to its own last tick, or a report
 * at 04:00 would wait for the next day's load at 03:00.
 */
record FlowSucceeded(TriggerStore store, ProjectCatalog catalog, Conditions.Timetables timetables)
    implements Check {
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
    Optional<Timetable> other = timetables.of(project.get().id(), flow);
    long end =
        other.map(ticks -> ticks.before(occasion.intervalEnd() + 1)).orElse(occasion.intervalEnd());
    long covered =
        end > occasion.intervalStart() ? occasion.intervalStart() : other.orElseThrow().before(end);
    for (TriggerStore.TimedRun run : store.runsOver(project.get().id(), flow, covered, end)) {
      if (run.status() == Status.SUCCEEDED && run.occasion().intervalStart() <= covered) {
        covered = Math.max(covered, run.occasion().intervalEnd());
      }
    }
    return covered >= end
        ? Optional.empty()
        : Optional.of(
            "%s/%s to succeed for the data from %s on"
                .formatted(
                    project.get().name(), flow, Times.format(covered, ZoneId.of(occasion.zone()))));
  }
}
