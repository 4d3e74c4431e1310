package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.RunStore;
import dev.headway.jobtracker.deferral.DeferralCoordinator;
import dev.headway.jobtracker.deferral.FlowCalls;
import dev.headway.jobtracker.properties.ProjectStateCache;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Finds the flow that a job calls, and checks that the call is allowed. It reads the store and the
 * user directories, so it does not run on the JobTracker's thread.
 */
record CallPreparation(
    JobTracker tracker,
    ProjectStore projects,
    RunStore runs,
    ProjectStateCache projectState,
    boolean isServer) {
  FlowCalls.Callee prepare(DeferralCoordinator.Unprepared job, Deferral.FlowCall call) {
    Project project = project(job, call);
    boolean isOtherProject = project.id() != job.run().projectId();
    if (isOtherProject) {
      projectState
          .contributors(job.graph().version(), job.run().user())
          .forEach((name, contribution) -> requireExecute(name, contribution, project));
    }
    call.parameters().keySet().stream()
        .filter(RunOptions::isForAdmins)
        .findFirst()
        .ifPresent(
            key -> {
              throw RefusedException.forbidden(
                  "A job cannot give the parameter '%s', which is for the requests of admins."
                      .formatted(key));
            });
    refuseCircle(job.run(), project, call.flow());
    runs.diskShortage()
        .ifPresent(
            reason -> {
              throw RefusedException.conflict(reason);
            });
    CheckedRequest request =
        tracker.checkRequest(
            project,
            call.flow(),
            RunOptions.DEFAULT
                .withParameters(call.parameters())
                .withConcurrency(
                    call.runsAlongside()
                        ? RunOptions.Concurrency.IGNORE
                        : RunOptions.Concurrency.QUEUE,
                    0),
            job.run().occasion(),
            Strictness.STRICT);
    return new FlowCalls.Callee(request.graph(), request.options());
  }

  private Project project(DeferralCoordinator.Unprepared job, Deferral.FlowCall call) {
    return (call.project().isEmpty()
            ? projects.find(job.run().projectId())
            : projects.find(call.project()))
        .orElseThrow(
            () ->
                RefusedException.notFound(
                    (isServer
                            ? "There is no project named '%s'."
                            : "A local run has only its own project, and not '%s'. Use --disable to run without this job.")
                        .formatted(call.project())));
  }

  /**
   * The authors of the job need the right too. Otherwise they could use the rights of whoever runs
   * their flow.
   */
  private void requireExecute(String name, String contribution, Project project) {
    Optional<User> user =
        projectState
            .users()
            .orElseThrow(() -> RefusedException.unavailable("The users are not known yet.", null))
            .find(name);
    if (user.filter(found -> project.rules().allow(found, Right.EXECUTE)).isEmpty()) {
      throw RefusedException.forbidden(
          "%s, who %s, %s."
              .formatted(
                  name.isEmpty() ? "Somebody" : name,
                  contribution,
                  user.isEmpty()
                      ? "is not a user of the server"
                      : "lacks the right EXECUTE on project " + project.name()));
    }
  }

  private void refuseCircle(RunRecord.Submission caller, Project project, String flow) {
    Deque<String> chain = new ArrayDeque<>(List.of(flow));
    for (Optional<RunRecord.Submission> run = Optional.of(caller);
        run.isPresent();
        run = runs.run(run.get().lineage().caller()).map(RunRecord::submission)) {
      chain.addFirst(run.get().flow());
      if (run.get().projectId() == project.id() && run.get().flow().equals(flow)) {
        throw RefusedException.conflict(
            "The calls would go in a circle: %s.".formatted(String.join(" -> ", chain)));
      }
    }
  }
}
