package dev.headway.cli.azkaban.project;

import dev.headway.api.project.FlowEntry;
import dev.headway.api.project.FlowLock;
import dev.headway.cli.azkaban.schedule.ScheduleImport;
import dev.headway.cli.azkaban.source.AzkabanProject;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.report.ImportReport;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ProjectDefinition;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Copies the schedule, the trigger and the lock of each of a project's flows. */
record FlowImport(
    AzkabanProject source, ApiClient target, ScheduleImport schedules, ImportReport report) {
  private static final String LOCK_MESSAGE = "It was locked in Azkaban.";

  void copy(ProjectDefinition project, List<String> flows, boolean exists)
      throws InterruptedException {
    Set<String> locked = new HashSet<>();
    if (exists) {
      target
          .list(ApiClient.path("projects", source.name(), "flows"), FlowEntry.class)
          .forEach(flow -> flow.lock().ifPresent(message -> locked.add(flow.name())));
    }
    for (String name : flows) {
      if (!project.flows().containsKey(name)) {
        report.problem(
            "Azkaban has a flow %s, which Headway does not find in the zip. Its schedule and its lock are not copied."
                .formatted(name));
      }
      Optional<FlowDefinition> flow = project.runnableFlow(name);
      if (flow.isPresent()) {
        copy(flow.get(), locked.contains(name));
      }
    }
  }

  /** The lock comes last, because a locked flow cannot be scheduled. */
  private void copy(FlowDefinition flow, boolean isLockedHere) throws InterruptedException {
    AtomicBoolean isLocked = new AtomicBoolean();
    report.attempt("the lock of " + flow.id(), () -> isLocked.set(source.isLocked(flow.id())));
    report.attempt("the trigger of " + flow.id(), () -> schedules.copyTrigger(flow));
    report.attempt(
        "the schedule of " + flow.id(),
        () -> schedules.copySchedule(flow, isLocked.get(), isLockedHere));
    if (isLocked.get()
        && !isLockedHere
        && report.change(
            "the lock of " + flow.id(),
            () ->
                target.send(
                    "PUT",
                    ApiClient.path("projects", source.name(), "flows", flow.id(), "lock"),
                    new FlowLock(Optional.of(LOCK_MESSAGE))))) {
      report.note(
          "Azkaban does not tell the message of the lock of %s. Here it reads: %s"
              .formatted(flow.id(), LOCK_MESSAGE));
    }
  }
}
