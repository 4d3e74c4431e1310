package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.tracker.JobSubmissionProtocol;

/**
 * Checks the rights of callers. Routes reach projects and runs only through the application
 * services, and those services reach them only through this class.
 */
final class AccessControl {
  private final ProjectCatalog catalog;
  private final JobSubmissionProtocol tracker;

  AccessControl(ProjectCatalog catalog, JobSubmissionProtocol tracker) {
    this.catalog = catalog;
    this.tracker = tracker;
  }

  /**
   * Finds a project without checking any right. The error must end in "doesn't exist.", because
   * some Azkaban clients create the project when they see that text.
   */
  Project projectWithoutCheck(String name) {
    return catalog
        .find(name)
        .orElseThrow(
            () -> RefusedException.notFound("Project '%s' doesn't exist.".formatted(name)));
  }

  /**
   * Whether lists and messages may show the caller this project, its grants, its flows and its
   * runs.
   */
  static boolean canRead(Caller caller, Project project) {
    return project.rules().allow(caller.user(), Right.READ);
  }

  /** Whether the caller has any right on the project, which is enough for a message to name it. */
  private static boolean hasAnyRight(Caller caller, Project project) {
    return Right.OF_PROJECTS.stream()
        .anyMatch(right -> project.rules().allow(caller.user(), right));
  }

  Project project(Caller caller, String name, Right right) {
    return require(caller, projectWithoutCheck(name), right);
  }

  /**
   * Returns a run if the caller has the right on its project. The grants of a deleted project still
   * apply to its runs.
   */
  RunSummary run(Caller caller, long runId, Right right) {
    RunSummary run = tracker.summary(runId);
    require(
        caller,
        catalog
            .find(run.projectId())
            .orElseThrow(() -> RefusedException.notFound("There is no run %d.".formatted(runId))),
        right);
    return run;
  }

  Project require(Caller caller, Project project, Right right) {
    if (right != Right.READ) {
      refuseCrossSite(caller);
    }
    if (!project.rules().allow(caller.user(), right)) {
      throw RefusedException.forbidden(
          "%s lacks the right %s on %s."
              .formatted(
                  caller.name(),
                  right,
                  hasAnyRight(caller, project) ? "project " + project.name() : "that project"));
    }
    return project;
  }

  /** Requires a server-wide right. */
  void require(Caller caller, Right right) {
    refuseCrossSite(caller);
    if (!caller.user().has(right)) {
      throw RefusedException.forbidden(
          "%s lacks the right %s on this server.".formatted(caller.name(), right));
    }
  }

  /**
   * Refuses a request that another site may have made a browser send. Changes that need no right
   * call this directly.
   */
  void refuseCrossSite(Caller caller) {
    if (caller.isCrossSite()) {
      throw RefusedException.forbidden("A browser may ask for this only from Headway's own pages.");
    }
  }
}
