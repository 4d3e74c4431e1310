package dev.headway.web.rest;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.run.NodeView;
import dev.headway.core.run.RunSummary;
import dev.headway.core.run.Status;
import dev.headway.core.run.WorkerView;
import dev.headway.web.action.Outlook;
import dev.headway.web.action.Runs;
import dev.headway.web.action.Site;
import dev.headway.web.action.Succession;
import dev.headway.web.action.Timers;
import dev.headway.web.login.Caller;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The state of things, in one reply. */
record OverviewRoutes(Outlook outlook, Site site, Succession succession) {
  private static final int MOST_NAMES = 5;

  record Overview(
      @About("The flows with a run that did not succeed in the last three days.")
          List<FailedFlow> failed,
      @About(
              "What has broken an SLA or a deadline, or got no run in the last three days, and is not done.")
          List<Delay> late,
      List<RunProgress> running,
      @About("Of all runs, not only those listed.") long runningCount,
      @About("Runs, jobs and ticks.") List<Delay> waiting,
      @About("How many runs have not begun, or are paused.") long heldCount,
      @About("Soonest first.") List<ScheduleRoutes.ScheduleJson> due,
      @About("Paused because its user is gone, or has lost the right.")
          List<SuccessionRoutes.OwnedWork> ownerless,
      ClusterHealth cluster) {}

  record FailedFlow(
      @About("The last such run.") RunJson run,
      int count,
      @About("Whether later runs have completed the interval of each of them.")
          boolean hasRecovered) {}

  record Delay(
      String project,
      String flow,
      Optional<Long> run,
      @About("When the run was submitted, or the tick was due.") Instant time,
      String reason) {}

  record RunProgress(
      RunJson run, int jobs, int endedJobs, @About("Up to five.") List<String> runningJobs) {}

  record ClusterHealth(
      int workers,
      int slots,
      int usedSlots,
      @About("A sentence for whatever keeps work from starting.") List<String> warnings) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /overview",
            "getOverview",
            "What has failed, is late, runs, waits and is due, of what the caller may read. Up to 20 of each kind.")
        .answers(Overview.class, (call, none) -> overview(call.caller()));
  }

  private Overview overview(Caller caller) {
    List<Timers.Shown> schedules = outlook.schedules(caller);
    List<Outlook.Going> going = outlook.unfinished(caller, Outlook.GOING);
    return new Overview(
        outlook.failed(caller).stream()
            .map(
                setback ->
                    new FailedFlow(
                        RunJson.of(setback.last()), setback.count(), setback.hasRecovered()))
            .toList(),
        Stream.concat(
                outlook.overdue(caller).stream()
                    .map(run -> delay(run, "It has broken an SLA, and has not ended.")),
                outlook.lateTicks(schedules).stream().map(OverviewRoutes::delay))
            .toList(),
        going.stream().map(OverviewRoutes::progress).toList(),
        outlook.count(caller, Outlook.GOING),
        Stream.of(
                outlook.unfinished(caller, Outlook.HELD).stream()
                    .map(
                        held ->
                            delay(
                                held.listed(),
                                requireNonNullElse(held.flow().reason(), "Waiting for its turn."))),
                going.stream().flatMap(run -> queued(run).stream()),
                outlook.waitingTicks(schedules).stream().map(OverviewRoutes::delay))
            .flatMap(Function.identity())
            .toList(),
        outlook.count(caller, Outlook.HELD),
        outlook.due(schedules).stream().map(ScheduleRoutes.ScheduleJson::of).toList(),
        SuccessionRoutes.OwnedWork.of(
            succession.ownerless(caller).stream().limit(Outlook.MOST).toList()),
        health());
  }

  private static RunProgress progress(Outlook.Going run) {
    List<NodeView> jobs = run.flow().jobs().toList();
    return new RunProgress(
        RunJson.of(run.listed()),
        jobs.size(),
        (int) jobs.stream().filter(job -> job.status().isFinal()).count(),
        jobs.stream()
            .filter(job -> job.status() == Status.RUNNING)
            .limit(MOST_NAMES)
            .map(NodeView::nestedId)
            .toList());
  }

  private static Optional<Delay> queued(Outlook.Going run) {
    List<NodeView> queued = run.flow().jobs().filter(job -> job.status() == Status.QUEUED).toList();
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

  private static Delay delay(Runs.Listed listed, String reason) {
    RunSummary run = listed.run();
    return new Delay(
        listed.project(),
        run.flow(),
        Optional.of(run.id()),
        Instant.ofEpochMilli(run.submitTime()),
        reason);
  }

  private static Delay delay(Outlook.Pending pending) {
    return new Delay(
        pending.schedule().project(),
        pending.schedule().schedule().flow(),
        Unset.id(pending.tick().runId()),
        Instant.ofEpochMilli(pending.tick().time()),
        pending.reason());
  }

  private ClusterHealth health() {
    List<WorkerView> workers = site.workers();
    List<String> warnings = new ArrayList<>();
    if (workers.isEmpty()) {
      warnings.add("No worker is connected, so no job can start.");
    }
    if (outlook.isHeld()) {
      warnings.add(
          "The server was restored from a backup. No job starts until an admin has decided, on the Admin page, what runs again.");
    }
    if (!site.isAdmitting()) {
      warnings.add("An admin has stopped runs from beginning.");
    }
    outlook.shortage().ifPresent(warnings::add);
    outlook.quarantined().stream()
        .limit(MOST_NAMES)
        .forEach(
            run ->
                warnings.add(
                    "Run %d is quarantined. Resume it to try again, or kill it.".formatted(run)));
    outlook.clockWarning().ifPresent(warnings::add);
    workers.stream()
        .filter(worker -> worker.note() != null)
        .limit(MOST_NAMES)
        .forEach(worker -> warnings.add("Worker %s %s.".formatted(worker.id(), worker.note())));
    return new ClusterHealth(
        workers.size(),
        workers.stream().mapToInt(WorkerView::slots).sum(),
        workers.stream().mapToInt(WorkerView::usedSlots).sum(),
        warnings);
  }
}
