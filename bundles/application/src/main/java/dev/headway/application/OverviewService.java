package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.time.SteadyClock;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Tick;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Collects the failed, late, running, waiting and due work that the overview shows to a caller. */
public final class OverviewService {
  /**
   * The maximum number of items in each list. It is small because each unfinished run that is shown
   * is read in full.
   */
  public static final int MAX_ITEMS = 20;

  private static final int MAX_FAILED_RUNS_READ = 500;
  private static final int MAX_UNFINISHED_RUNS_READ = 1000;

  /** Long enough to cover a weekend. */
  private static final Duration RECENT_PERIOD = Duration.ofDays(3);

  private static final Set<Status> FAILED_STATUSES =
      Set.of(Status.FAILED, Status.FAILED_FINISHING, Status.KILLED);
  public static final Set<Status> RUNNING_STATUSES =
      Set.of(Status.RUNNING, Status.FAILED_FINISHING, Status.KILLING);
  public static final Set<Status> WAITING_STATUSES = Set.of(Status.PREPARING, Status.PAUSED);

  /**
   * A flow with recent runs that did not succeed.
   *
   * @param last the latest such run whose interval no later run has completed; or the latest such
   *     run, if the flow has recovered from all of them
   * @param count how many of its recent runs did not succeed
   */
  public record FlowFailure(RunService.ListedRun last, int count, boolean hasRecovered) {}

  /** A run that has not ended. */
  public record UnfinishedRun(RunService.ListedRun listed, NodeView flow) {}

  /** A tick that is waiting or late, with a sentence that gives the reason. */
  public record DelayedTick(ScheduleService.ScheduleDetails schedule, Tick tick, String reason) {}

  private final RunService runs;
  private final ScheduleService scheduleService;
  private final BackendServices services;

  OverviewService(RunService runs, ScheduleService scheduleService, BackendServices services) {
    this.runs = runs;
    this.scheduleService = scheduleService;
    this.services = services;
  }

  /**
   * Returns the flows with recent failures: first those that have not recovered, and within each
   * group the newest first.
   */
  public List<FlowFailure> failed(Caller caller) {
    long since = services.settings().clock().millis() - RECENT_PERIOD.toMillis();
    Map<List<Object>, List<RunService.ListedRun>> byFlow = new LinkedHashMap<>();
    for (RunService.ListedRun listed : list(caller, FAILED_STATUSES, MAX_FAILED_RUNS_READ)) {
      RunSummary run = listed.run();
      if ((run.endTime() < 0 || run.endTime() >= since) && run.retriedAs() < 0) {
        byFlow
            .computeIfAbsent(List.of(run.projectId(), run.flow()), any -> new ArrayList<>())
            .add(listed);
      }
    }
    return byFlow.values().stream()
        .map(this::flowFailure)
        .sorted(Comparator.comparing(FlowFailure::hasRecovered))
        .limit(MAX_ITEMS)
        .toList();
  }

  /**
   * Prefers a failed run to a killed one, so that a run which somebody killed does not hide a
   * failure.
   */
  private FlowFailure flowFailure(List<RunService.ListedRun> newestFirst) {
    return newestFirst.stream()
        .sorted(Comparator.comparing(listed -> listed.run().status() == Status.KILLED))
        .filter(listed -> !services.schedules().hasRecovered(listed.run()))
        .findFirst()
        .map(open -> new FlowFailure(open, newestFirst.size(), false))
        .orElse(new FlowFailure(newestFirst.get(0), newestFirst.size(), true));
  }

  /** Returns the runs with one of the statuses, newest first. */
  public List<UnfinishedRun> unfinished(Caller caller, Set<Status> statuses) {
    return list(caller, statuses, MAX_ITEMS).stream()
        .map(listed -> new UnfinishedRun(listed, services.tracker().run(listed.run().id()).flow()))
        .toList();
  }

  public long count(Caller caller, Set<Status> statuses) {
    return runs.count(caller, Optional.empty(), query(statuses));
  }

  /** The unfinished runs that have broken an SLA. */
  public List<RunService.ListedRun> overdue(Caller caller) {
    return Stream.of(RUNNING_STATUSES, WAITING_STATUSES)
        .flatMap(statuses -> list(caller, statuses, MAX_UNFINISHED_RUNS_READ).stream())
        .filter(listed -> !listed.run().brokenSlas().isEmpty())
        .limit(MAX_ITEMS)
        .toList();
  }

  /**
   * Returns the ticks that missed their deadline or got no run. Pass only schedules that the caller
   * may read.
   */
  public List<DelayedTick> lateTicks(List<ScheduleService.ScheduleDetails> schedules) {
    return schedules.stream()
        .flatMap(
            details -> {
              Optional<DelayedTick> overdue = missedDeadline(details);
              return Stream.concat(
                  overdue.stream(),
                  withoutRun(details)
                      .filter(
                          late ->
                              overdue
                                  .filter(other -> other.tick().time() == late.tick().time())
                                  .isEmpty())
                      .stream());
            })
        .limit(MAX_ITEMS)
        .toList();
  }

  private Optional<DelayedTick> withoutRun(ScheduleService.ScheduleDetails details) {
    List<Tick> late =
        services
            .schedules()
            .lateTicks(
                details.schedule().id(),
                services.settings().clock().millis() - RECENT_PERIOD.toMillis());
    return late.stream()
        .findFirst()
        .map(
            tick ->
                new DelayedTick(
                    details,
                    tick,
                    (late.size() == 1
                            ? "It got no run. "
                            : "It is the last of %d ticks that got no run. ".formatted(late.size()))
                        + tick.reason()));
  }

  private Optional<DelayedTick> missedDeadline(ScheduleService.ScheduleDetails details) {
    Schedule schedule = details.schedule();
    if (schedule.deadline() == null || schedule.pause() != null) {
      return Optional.empty();
    }
    return services
        .schedules()
        .overdueTick(schedule.id())
        .map(
            tick ->
                new DelayedTick(
                    details,
                    tick,
                    "It had to succeed by %s (%s).%s"
                        .formatted(
                            schedule.deadline(),
                            schedule.timing().zone(),
                            tick.reason() == null ? "" : " " + tick.reason())));
  }

  /** Returns the waiting ticks, oldest first. Pass only schedules that the caller may read. */
  public List<DelayedTick> waitingTicks(List<ScheduleService.ScheduleDetails> schedules) {
    Map<Long, ScheduleService.ScheduleDetails> byId =
        schedules.stream()
            .collect(Collectors.toMap(details -> details.schedule().id(), details -> details));
    return services.schedules().waitingTicks().stream()
        .flatMap(
            tick ->
                Stream.ofNullable(byId.get(tick.scheduleId()))
                    .map(details -> new DelayedTick(details, tick, String.valueOf(tick.reason()))))
        .limit(MAX_ITEMS)
        .toList();
  }

  /**
   * Returns the schedules that tick next, soonest first. Pass only schedules that the caller may
   * read.
   */
  public List<ScheduleService.ScheduleDetails> due(
      List<ScheduleService.ScheduleDetails> schedules) {
    return schedules.stream()
        .filter(details -> details.view().nextTime() >= 0)
        .sorted(Comparator.comparingLong(details -> details.view().nextTime()))
        .limit(MAX_ITEMS / 2)
        .toList();
  }

  public List<ScheduleService.ScheduleDetails> schedules(Caller caller) {
    return scheduleService.list(caller, Optional.empty());
  }

  public Optional<String> diskShortage() {
    return services.cluster().diskShortage();
  }

  private List<RunService.ListedRun> list(Caller caller, Set<Status> statuses, int limit) {
    return runs.list(caller, Optional.empty(), query(statuses), 0, limit);
  }

  private static RunQuery query(Set<Status> statuses) {
    return new RunQuery(null, null, statuses, null, Long.MAX_VALUE);
  }

  public Optional<String> clockWarning() {
    return SteadyClock.warningOf(services.settings().clock());
  }

  public List<Long> quarantined() {
    return services.cluster().load().quarantined();
  }

  public boolean isHeld() {
    return services.restoration().backupTime().isPresent();
  }
}
