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
  public static final int MOST = 20;

  private static final int FAILURES_READ = 500;
  private static final int UNFINISHED_READ = 1000;

  /** Long enough to cover a weekend. */
  private static final Duration RECENT = Duration.ofDays(3);

  private static final Set<Status> BAD =
      Set.of(Status.FAILED, Status.FAILED_FINISHING, Status.KILLED);
  public static final Set<Status> GOING =
      Set.of(Status.RUNNING, Status.FAILED_FINISHING, Status.KILLING);
  public static final Set<Status> HELD = Set.of(Status.PREPARING, Status.PAUSED);

  /**
   * A flow with recent runs that did not succeed.
   *
   * @param last the latest such run whose interval no later run has completed; or the latest such
   *     run, if the flow has recovered from all of them
   * @param count how many of its recent runs did not succeed
   */
  public record Setback(RunService.Listed last, int count, boolean hasRecovered) {}

  /** A run that has not ended. */
  public record Going(RunService.Listed listed, NodeView flow) {}

  /** A tick that is waiting or late, with a sentence that gives the reason. */
  public record Pending(ScheduleService.Shown schedule, Tick tick, String reason) {}

  private final RunService runs;
  private final ScheduleService timers;
  private final ServerServices services;

  OverviewService(RunService runs, ScheduleService timers, ServerServices services) {
    this.runs = runs;
    this.timers = timers;
    this.services = services;
  }

  /**
   * Returns the flows with recent failures: first those that have not recovered, and within each
   * group the newest first.
   */
  public List<Setback> failed(Caller caller) {
    long since = services.settings().clock().millis() - RECENT.toMillis();
    Map<List<Object>, List<RunService.Listed>> byFlow = new LinkedHashMap<>();
    for (RunService.Listed listed : list(caller, BAD, FAILURES_READ)) {
      RunSummary run = listed.run();
      if ((run.endTime() < 0 || run.endTime() >= since) && run.retriedAs() < 0) {
        byFlow
            .computeIfAbsent(List.of(run.projectId(), run.flow()), any -> new ArrayList<>())
            .add(listed);
      }
    }
    return byFlow.values().stream()
        .map(this::setback)
        .sorted(Comparator.comparing(Setback::hasRecovered))
        .limit(MOST)
        .toList();
  }

  /**
   * Prefers a failed run to a killed one, so that a run which somebody killed does not hide a
   * failure.
   */
  private Setback setback(List<RunService.Listed> newestFirst) {
    return newestFirst.stream()
        .sorted(Comparator.comparing(listed -> listed.run().status() == Status.KILLED))
        .filter(listed -> !services.schedules().hasRecovered(listed.run()))
        .findFirst()
        .map(open -> new Setback(open, newestFirst.size(), false))
        .orElse(new Setback(newestFirst.get(0), newestFirst.size(), true));
  }

  /** Returns the runs with one of the statuses, newest first. */
  public List<Going> unfinished(Caller caller, Set<Status> statuses) {
    return list(caller, statuses, MOST).stream()
        .map(listed -> new Going(listed, services.tracker().run(listed.run().id()).flow()))
        .toList();
  }

  public long count(Caller caller, Set<Status> statuses) {
    return runs.count(caller, Optional.empty(), query(statuses));
  }

  /** The unfinished runs that have broken an SLA. */
  public List<RunService.Listed> overdue(Caller caller) {
    return Stream.of(GOING, HELD)
        .flatMap(statuses -> list(caller, statuses, UNFINISHED_READ).stream())
        .filter(listed -> listed.run().isOverdue())
        .limit(MOST)
        .toList();
  }

  /**
   * Returns the ticks that missed their deadline or got no run. Pass only schedules that the caller
   * may read.
   */
  public List<Pending> lateTicks(List<ScheduleService.Shown> schedules) {
    return schedules.stream()
        .flatMap(
            shown -> {
              Optional<Pending> overdue = missedDeadline(shown);
              return Stream.concat(
                  overdue.stream(),
                  withoutRun(shown)
                      .filter(
                          late ->
                              overdue
                                  .filter(other -> other.tick().time() == late.tick().time())
                                  .isEmpty())
                      .stream());
            })
        .limit(MOST)
        .toList();
  }

  private Optional<Pending> withoutRun(ScheduleService.Shown shown) {
    List<Tick> late =
        services
            .schedules()
            .lateTicks(
                shown.schedule().id(), services.settings().clock().millis() - RECENT.toMillis());
    return late.stream()
        .findFirst()
        .map(
            tick ->
                new Pending(
                    shown,
                    tick,
                    (late.size() == 1
                            ? "It got no run. "
                            : "It is the last of %d ticks that got no run. ".formatted(late.size()))
                        + tick.reason()));
  }

  private Optional<Pending> missedDeadline(ScheduleService.Shown shown) {
    Schedule schedule = shown.schedule();
    if (schedule.deadline() == null || schedule.pause() != null) {
      return Optional.empty();
    }
    return services
        .schedules()
        .overdueTick(schedule.id())
        .map(
            tick ->
                new Pending(
                    shown,
                    tick,
                    "It had to succeed by %s (%s).%s"
                        .formatted(
                            schedule.deadline(),
                            schedule.timing().zone(),
                            tick.reason() == null ? "" : " " + tick.reason())));
  }

  /** Returns the waiting ticks, oldest first. Pass only schedules that the caller may read. */
  public List<Pending> waitingTicks(List<ScheduleService.Shown> schedules) {
    Map<Long, ScheduleService.Shown> byId =
        schedules.stream()
            .collect(Collectors.toMap(shown -> shown.schedule().id(), shown -> shown));
    return services.schedules().waitingTicks().stream()
        .flatMap(
            tick ->
                Stream.ofNullable(byId.get(tick.scheduleId()))
                    .map(shown -> new Pending(shown, tick, String.valueOf(tick.reason()))))
        .limit(MOST)
        .toList();
  }

  /**
   * Returns the schedules that tick next, soonest first. Pass only schedules that the caller may
   * read.
   */
  public List<ScheduleService.Shown> due(List<ScheduleService.Shown> schedules) {
    return schedules.stream()
        .filter(shown -> shown.view().nextTime() >= 0)
        .sorted(Comparator.comparingLong(shown -> shown.view().nextTime()))
        .limit(MOST / 2)
        .toList();
  }

  public List<ScheduleService.Shown> schedules(Caller caller) {
    return timers.list(caller, Optional.empty());
  }

  public Optional<String> shortage() {
    return services.cluster().shortage();
  }

  private List<RunService.Listed> list(Caller caller, Set<Status> statuses, int limit) {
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
