package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.trigger.Firing;
import dev.headway.jobtracker.catalog.VersionCache;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.state.TrackerState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * Reads what a new run needs from the store. This happens on the caller's thread, so that it does
 * not block the JobTracker's thread.
 */
record RunPreparation(ProjectStore projects, VersionCache versions) {
  /**
   * Reads the store on the caller's thread, and returns the action to run on the JobTracker's
   * thread. A refusal is deferred to that action, which stores it with the tick.
   */
  Function<TrackerState, Optional<String>> prepare(
      Firing firing, Map<Long, Project> latest, Optional<String> shortage) {
    try {
      shortage.ifPresent(
          reason -> {
            throw RefusedException.conflict(reason);
          });
      RunGraph graph =
          versions.graph(
              latest.computeIfAbsent(firing.projectId(), this::reloadProject), firing.flow());
      List<String> warnings = RequestCheck.warnings(graph, firing.options());
      return tracker ->
          tracker.fire(
              firing,
              () -> graph,
              withFlowsFailureAction(firing.options(), graph.flow()),
              warnings);
    } catch (RuntimeException e) {
      RefusedException refusal = e instanceof RefusedException known ? known : toRefusal(firing, e);
      if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
        throw refusal;
      }
      return tracker ->
          tracker.fire(
              firing,
              () -> {
                throw refusal;
              },
              firing.options(),
              List.of());
    }
  }

  /**
   * Turns an unexpected exception into a refusal, so that the other firings in the batch proceed.
   */
  private static RefusedException toRefusal(Firing firing, RuntimeException fault) {
    LoggerFactory.getLogger(RunPreparation.class)
        .error("Flow {} could not be started.", firing.flow(), fault);
    return RefusedException.conflict(
        "The JobTracker had an internal error while starting the run. Its log has the details.");
  }

  /** Reads the project again, because the caller's copy may be out of date. */
  Project reloadProject(long projectId) {
    Project project =
        projects
            .find(projectId)
            .orElseThrow(() -> RefusedException.notFound("The project has been purged."));
    if (project.isDeleted()) {
      throw RefusedException.notFound("Project %s has been deleted.".formatted(project.name()));
    }
    return project;
  }

  static RunOptions withFlowsFailureAction(RunOptions options, FlowDefinition flow) {
    return Optional.ofNullable(flow.config().get(FailureAction.CONFIG_KEY))
        .filter(property -> !options.overridesFailureAction())
        .flatMap(property -> FailureAction.named(property.value()))
        .map(options::withFailureAction)
        .orElse(options);
  }
}
