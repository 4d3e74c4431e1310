package dev.headway.web.action;

import dev.headway.core.RefusedException;
import dev.headway.core.project.Project;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.Strictness;
import dev.headway.core.trigger.Backfill;
import dev.headway.core.trigger.Backfills;
import dev.headway.core.user.Right;
import dev.headway.web.login.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Running flows for past times. */
public final class Backfilling {
  /** A typing error in a year should not start hundreds of runs. */
  private static final int MOST_UNCONFIRMED = 100;

  /** A backfill, with its project's name. */
  public record Shown(Backfills.Progress progress, String project) {}

  private final Access access;
  private final ProjectCatalog catalog;
  private final Backfills backfills;

  Backfilling(Access access, Actions.Services services) {
    this.access = access;
    this.catalog = services.catalog();
    this.backfills = services.backfills();
  }

  public Backfill plan(Caller caller, String project, String flow, Backfills.Request request) {
    Project owner = access.project(caller, project, Right.EXECUTE);
    Runs.allowed(
        caller,
        RunOptions.DEFAULT.withParameters(request.parameters()),
        Strictness.STRICT,
        new ArrayList<>());
    return backfills.plan(owner, flow, request, caller.name());
  }

  /** Takes a plan that the caller was allowed to make. */
  public List<Backfills.Wait> waits(Backfill plan) {
    return backfills.waits(plan);
  }

  public Shown start(
      Caller caller, String project, String flow, Backfills.Request request, boolean isConfirmed) {
    Backfill plan = plan(caller, project, flow, request);
    if (plan.intervals().size() > MOST_UNCONFIRMED && !isConfirmed) {
      throw RefusedException.conflict(
          "That is %d runs. More than %d need confirming: give 'isConfirmed', or --yes on the command line."
              .formatted(plan.intervals().size(), MOST_UNCONFIRMED));
    }
    Backfills.Progress progress =
        access.record(
            id ->
                access.entry(
                    caller,
                    plan.projectId(),
                    "BACKFILL",
                    "Started backfill %d of flow %s, with %d runs."
                        .formatted(id, flow, plan.intervals().size())),
            () -> backfills.start(plan));
    return shown(caller, progress, Right.EXECUTE);
  }

  public Shown get(Caller caller, long id) {
    return shown(caller, backfills.progress(id), Right.READ);
  }

  public List<Shown> list(Caller caller, long before, int limit) {
    Set<Long> readable =
        catalog.list().stream()
            .filter(project -> Access.shows(caller, project))
            .map(Project::id)
            .collect(Collectors.toSet());
    return backfills.list(readable, before, limit).stream()
        .map(progress -> shown(caller, progress, Right.READ))
        .toList();
  }

  public Shown change(Caller caller, long id, Backfill.State state) {
    long projectId =
        shown(caller, backfills.progress(id), Right.EXECUTE).progress().backfill().projectId();
    Backfills.Progress progress =
        access.record(
            made ->
                access.entry(
                    caller, projectId, "BACKFILL", "Backfill %d is %s.".formatted(id, state)),
            () -> backfills.change(id, state, caller.name()));
    return shown(caller, progress, Right.EXECUTE);
  }

  private Shown shown(Caller caller, Backfills.Progress progress, Right right) {
    return new Shown(
        progress,
        access
            .require(
                caller,
                catalog
                    .find(progress.backfill().projectId())
                    .orElseThrow(() -> RefusedException.notFound("The project has been purged.")),
                right)
            .name());
  }
}
