package dev.headway.web.rest;

import static java.util.Objects.requireNonNullElse;

import dev.headway.api.json.UnsetValues;
import dev.headway.api.overview.ClusterHealth;
import dev.headway.api.overview.Delay;
import dev.headway.api.overview.FailedFlow;
import dev.headway.api.overview.FailingChannel;
import dev.headway.api.overview.Overview;
import dev.headway.api.overview.RunProgress;
import dev.headway.application.ApprovalService;
import dev.headway.application.NoticeService;
import dev.headway.application.OverviewService;
import dev.headway.application.OwnershipService;
import dev.headway.application.RunService;
import dev.headway.application.ScheduleService;
import dev.headway.application.SiteService;
import dev.headway.auth.access.Caller;
import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.run.Sla;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.store.Outbox;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The route for the overview of failed, late, running and waiting work. */
record OverviewRoutes(
    OverviewService overviewService,
    SiteService site,
    OwnershipService ownership,
    NoticeService notices,
    ApprovalService approvals,
    RunMapper mapper) {
  private static final int MAX_NAMES = 5;

  void addTo(Routes routes) {
    routes
        .add(
            "GET /overview",
            "getOverview",
            "The failed, late, running, waiting and due work that the caller may read, up to 20 items of each kind.")
        .answers(Overview.class, (invocation, none) -> overview(invocation.caller()));
  }

  private Overview overview(Caller caller) {
    List<ScheduleService.ScheduleDetails> schedules = overviewService.schedules(caller);
    List<OverviewService.UnfinishedRun> running =
        overviewService.unfinished(caller, OverviewService.RUNNING_STATUSES);
    List<OverviewService.UnfinishedRun> held =
        overviewService.unfinished(caller, OverviewService.WAITING_STATUSES);
    List<OverviewService.UnfinishedRun> finishing =
        held.stream()
            .filter(run -> run.flow().jobs().anyMatch(job -> job.status() == Status.RUNNING))
            .toList();
    List<ApprovalService.VisibleApproval> asked = approvals.list(caller);
    return new Overview(
        overviewService.failed(caller).stream()
            .map(
                failure ->
                    new FailedFlow(
                        mapper.toJson(failure.last()), failure.count(), failure.hasRecovered()))
            .toList(),
        asked.stream()
            .sorted(Comparator.comparing(approval -> !approval.mayDecide()))
            .limit(OverviewService.MAX_ITEMS)
            .map(ApprovalRoutes::toJson)
            .toList(),
        asked.size(),
        Stream.concat(
                overviewService.overdue(caller).stream()
                    .map(run -> delay(run, describeBreach(run.run().brokenSlas().get(0)))),
                overviewService.lateTicks(schedules).stream().map(OverviewRoutes::delay))
            .toList(),
        Stream.concat(running.stream(), finishing.stream()).map(this::progress).toList(),
        overviewService.count(caller, OverviewService.RUNNING_STATUSES) + finishing.size(),
        Stream.of(
                held.stream()
                    .map(
                        run ->
                            delay(
                                run.listed(),
                                requireNonNullElse(run.flow().reason(), "Waiting for its turn."))),
                running.stream().flatMap(run -> queued(run).stream()),
                overviewService.waitingTicks(schedules).stream().map(OverviewRoutes::delay))
            .flatMap(Function.identity())
            .toList(),
        overviewService.count(caller, OverviewService.WAITING_STATUSES),
        overviewService.due(schedules).stream().map(ScheduleRoutes::toJson).toList(),
        OwnershipRoutes.toJson(
            ownership.ownerless(caller).stream().limit(OverviewService.MAX_ITEMS).toList()),
        notices.failing(caller).stream().map(OverviewRoutes::failingChannel).toList(),
        health());
  }

  private static String describeBreach(Sla.Rule rule) {
    return "It has broken an SLA: %s had to %s.".formatted(rule.subject(), rule.requirement());
  }

  private static FailingChannel failingChannel(NoticeService.FailingChannel failing) {
    Outbox.FailingChannel channel = failing.channel();
    return new FailingChannel(
        failing.project().name(),
        channel.receiver(),
        channel.failures(),
        channel.dropped(),
        Instant.ofEpochMilli(channel.last().time()),
        channel.last().error());
  }

  private RunProgress progress(OverviewService.UnfinishedRun run) {
    List<NodeView> jobs = run.flow().jobs().toList();
    return new RunProgress(
        mapper.toJson(run),
        jobs.size(),
        (int) jobs.stream().filter(job -> job.status().isFinal()).count(),
        jobs.stream()
            .filter(job -> job.status() == Status.RUNNING)
            .limit(MAX_NAMES)
            .map(NodeView::nestedId)
            .toList());
  }

  private static Optional<Delay> queued(OverviewService.UnfinishedRun run) {
    List<NodeView> queued =
        run.flow()
            .jobs()
            .filter(
                job ->
                    job.status() == Status.QUEUED
                        || (job.status() == Status.RUNNING
                            && job.deferred() != null
                            && job.deferred().approval() == null))
            .toList();
    return queued.stream()
        .findFirst()
        .map(
            job ->
                delay(
                    run.listed(),
                    job.nestedId()
                        + (queued.size() > 1 ? " and " + (queued.size() - 1) + " more" : "")
                        + ": "
                        + job.reason()));
  }

  private static Delay delay(RunService.ListedRun listed, String reason) {
    RunSummary run = listed.run();
    return new Delay(
        listed.project(),
        run.flow(),
        Optional.of(run.id()),
        Instant.ofEpochMilli(run.submitTime()),
        reason);
  }

  private static Delay delay(OverviewService.DelayedTick pending) {
    return new Delay(
        pending.schedule().project(),
        pending.schedule().schedule().flow(),
        UnsetValues.id(pending.tick().runId()),
        Instant.ofEpochMilli(pending.tick().time()),
        pending.reason());
  }

  private ClusterHealth health() {
    List<WorkerView> workers = site.workers().stream().filter(WorkerView::isInService).toList();
    List<String> warnings = new ArrayList<>();
    if (workers.isEmpty()) {
      warnings.add("No worker is in service, so no job can start.");
    }
    if (overviewService.isHeld()) {
      warnings.add(
          "The server was restored from a backup. No job starts until an admin has decided, on the Admin page, what runs again.");
    }
    if (!site.isAdmitting()) {
      warnings.add("An admin has paused the start of new runs.");
    }
    overviewService.diskShortage().ifPresent(warnings::add);
    overviewService.quarantined().stream()
        .limit(MAX_NAMES)
        .forEach(
            run ->
                warnings.add(
                    "Run %d is quarantined. Resume it to try again, or kill it.".formatted(run)));
    overviewService.clockWarning().ifPresent(warnings::add);
    workers.stream()
        .filter(worker -> worker.note() != null)
        .limit(MAX_NAMES)
        .forEach(worker -> warnings.add("Worker %s %s.".formatted(worker.id(), worker.note())));
    return new ClusterHealth(
        workers.size(),
        workers.stream().mapToInt(WorkerView::usableSlots).sum(),
        workers.stream().mapToInt(WorkerView::usedSlots).sum(),
        warnings);
  }
}
