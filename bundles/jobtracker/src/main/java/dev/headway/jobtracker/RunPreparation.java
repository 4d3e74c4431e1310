package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.ParameterChecker;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.trigger.Firing;
import dev.headway.jobtracker.catalog.VersionCache;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.state.TrackerState;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * Reads what a new run needs from the store. This happens on the caller's thread, so that it does
 * not block the JobTracker's thread.
 */
record RunPreparation(ProjectStore projects, VersionCache versions, ParameterChecker parameters) {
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
      RunOptions options = complete(firing.options(), graph.flow(), firing.occasion());
      return tracker -> tracker.fire(firing, () -> graph, options, warnings);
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

  /** Returns the run's flow in the project's latest version, unless the run does not fit that. */
  RunGraph latestGraphFor(RunSummary run) {
    RunGraph latest = versions.graph(reloadProject(run.projectId()), run.flow());
    int version = latest.version().version();
    if (!Objects.equals(
        projects.version(run.projectId(), run.version()).environment(),
        latest.version().environment())) {
      throw RefusedException.conflict(
          "Version %d has another environment than run %d. Start a new run."
              .formatted(version, run.id()));
    }
    try {
      parameters.check(latest.flow(), run.options(), run.occasion());
    } catch (RefusedException misfit) {
      throw RefusedException.conflict(
          "The parameters of run %d do not fit version %d, so start a new run. %s"
              .formatted(run.id(), version, misfit.getMessage()));
    }
    return latest;
  }

  /**
   * Returns the options to store with a run, after refusing parameters that its flow cannot take.
   */
  RunOptions complete(RunOptions given, FlowDefinition flow, Occasion occasion) {
    RunOptions options = parameters.check(flow, given, occasion);
    return Optional.ofNullable(flow.config().get(FailureAction.CONFIG_KEY))
        .filter(property -> !options.overridesFailureAction())
        .flatMap(property -> FailureAction.named(property.value()))
        .map(options::withFailureAction)
        .orElse(options);
  }
}
