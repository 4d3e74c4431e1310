package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.FlowCalendar;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans, starts and controls backfills, which run a flow for past times. */
public final class BackfillService {
  /**
   * A larger backfill needs confirmation, so that a mistyped year does not start hundreds of runs.
   */
  private static final int MAX_UNCONFIRMED_RUNS = 100;

  private static final int MAX_CALENDAR_DAYS = 732;

  /** A backfill, with its project's name and the masks for the secrets in its options. */
  public record BackfillDetails(Backfills.Progress progress, String project, Masks masks) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;
  private final Backfills backfills;

  BackfillService(AccessControl access, BackendServices services) {
    this.access = access;
    this.auditor = services.auditor();
    this.catalog = services.catalog();
    this.backfills = services.backfills();
  }

  public Backfill plan(Caller caller, String project, String flow, Backfills.Request request) {
    Project owner = access.project(caller, project, Right.EXECUTE);
    RunService.withoutAdminOnlyKeys(
        caller,
        RunOptions.DEFAULT.withParameters(request.parameters()),
        Strictness.STRICT,
        new ArrayList<>());
    return backfills.plan(owner, flow, request, caller.name());
  }

  /**
   * Returns the intervals that would have to wait. It checks no right, so the backfill must come
   * from {@link #plan}, which does.
   */
  public List<Backfills.Wait> waits(Backfill plan) {
    return backfills.waits(plan);
  }

  public BackfillDetails start(
      Caller caller, String project, String flow, Backfills.Request request, boolean isConfirmed) {
    Backfill plan = plan(caller, project, flow, request);
    if (plan.intervals().size() > MAX_UNCONFIRMED_RUNS && !isConfirmed) {
      throw RefusedException.conflict(
          "That is %d runs. More than %d need confirming: give 'isConfirmed', or --yes on the command line."
              .formatted(plan.intervals().size(), MAX_UNCONFIRMED_RUNS));
    }
    Backfills.Progress progress =
        auditor.record(
            id ->
                auditor.entry(
                    caller,
                    plan.projectId(),
                    "BACKFILL",
                    "Started backfill %d of flow %s, with %d runs."
                        .formatted(id, flow, plan.intervals().size())),
            () -> backfills.start(plan));
    return details(caller, progress, Right.EXECUTE);
  }

  public BackfillDetails get(Caller caller, long id) {
    return details(caller, backfills.progress(id), Right.READ);
  }

  public FlowCalendar calendar(
      Caller caller,
      String project,
      String flow,
      Optional<String> schedule,
      Optional<String> to,
      int days) {
    Project owner = access.project(caller, project, Right.READ);
    if (catalog.definition(owner).runnableFlow(flow).isEmpty()) {
      throw RefusedException.notFound(
          "Project %s has no flow named '%s'.".formatted(owner.name(), flow));
    }
    if (days < 1 || days > MAX_CALENDAR_DAYS) {
      throw RefusedException.invalid("'days' must be from 1 to %d.".formatted(MAX_CALENDAR_DAYS));
    }
    return backfills.calendar(owner, flow, schedule, to, days);
  }

  public List<BackfillDetails> list(Caller caller, Optional<String> only, long before, int limit) {
    Set<Long> readable =
        only.map(name -> Stream.of(access.project(caller, name, Right.READ)))
            .orElseGet(() -> catalog.list().stream())
            .filter(project -> AccessControl.canRead(caller, project))
            .map(Project::id)
            .collect(Collectors.toSet());
    return backfills.list(readable, before, limit).stream()
        .map(progress -> details(caller, progress, Right.READ))
        .toList();
  }

  public BackfillDetails change(Caller caller, long id, Backfill.State state) {
    long projectId =
        details(caller, backfills.progress(id), Right.EXECUTE).progress().backfill().projectId();
    Backfills.Progress progress =
        auditor.record(
            createdId ->
                auditor.entry(
                    caller, projectId, "BACKFILL", "Backfill %d is %s.".formatted(id, state)),
            () -> backfills.change(id, state, caller.name()));
    return details(caller, progress, Right.EXECUTE);
  }

  private BackfillDetails details(Caller caller, Backfills.Progress progress, Right right) {
    return new BackfillDetails(
        progress,
        access
            .require(
                caller,
                catalog
                    .find(progress.backfill().projectId())
                    .orElseThrow(() -> RefusedException.notFound("The project has been purged.")),
                right)
            .name(),
        Masks.of(progress.backfill().options().values())
            .and(catalog.masks(progress.backfill().projectId()).values()));
  }
}
