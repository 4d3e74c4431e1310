package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.tracker.JobSubmissionProtocol;

/**
 * The one check of rights. Routes reach projects and runs only through actions, and actions only
 * through this.
 */
final class AccessControl {
  private final ProjectCatalog catalog;
  private final JobSubmissionProtocol tracker;

  AccessControl(ProjectCatalog catalog, JobSubmissionProtocol tracker) {
    this.catalog = catalog;
    this.tracker = tracker;
  }

  /** Some of Azkaban's clients create the project when the text ends in "doesn't exist." */
  Project anyProject(String name) {
    return catalog
        .find(name)
        .orElseThrow(
            () -> RefusedException.notFound("Project '%s' doesn't exist.".formatted(name)));
  }

  /**
   * The one rule for what lists and messages show: a project, its grants, its flows and its runs.
   */
  static boolean shows(Caller caller, Project project) {
    return project.rules().allow(caller.user(), Right.READ);
  }

  /** With any right on it, the caller may be told its name. */
  private static boolean knows(Caller caller, Project project) {
    return Right.OF_PROJECTS.stream()
        .anyMatch(right -> project.rules().allow(caller.user(), right));
  }

  Project project(Caller caller, String name, Right right) {
    return require(caller, anyProject(name), right);
  }

  /** The rules of a deleted project still guard its runs. */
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
                  knows(caller, project) ? "project " + project.name() : "that project"));
    }
    return project;
  }

  /** A right that holds for the whole server. */
  void require(Caller caller, Right right) {
    refuseCrossSite(caller);
    if (!caller.user().has(right)) {
      throw RefusedException.forbidden(
          "%s lacks the right %s on this server.".formatted(caller.name(), right));
    }
  }

  /** For the changes that need no right. */
  void refuseCrossSite(Caller caller) {
    if (caller.isCrossSite()) {
      throw RefusedException.forbidden("A browser may ask for this only from Headway's own pages.");
    }
  }
}
