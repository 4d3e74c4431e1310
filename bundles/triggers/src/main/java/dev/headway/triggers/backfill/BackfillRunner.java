package dev.headway.triggers.backfill;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.Times;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.RunControl;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Firing;
import dev.headway.internal.trigger.FlowCalendar;
import dev.headway.internal.trigger.Timetable;
import dev.headway.triggers.condition.TriggerConditionEvaluator;
import dev.headway.triggers.interval.IntervalCompletion;
import dev.headway.triggers.interval.IntervalEvaluator;
import dev.headway.triggers.interval.IntervalState;
import dev.headway.triggers.schedule.OwnerRights;
import dev.headway.triggers.schedule.ScheduleManager;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Starts the runs of backfills, a few at a time. A backfill's progress is the number of its stored
 * runs, so a restart needs no special handling.
 */
@Component(service = {Backfills.class, BackfillRunner.class})
public final class BackfillRunner implements Backfills {
  private final TriggerStore store;
  private final JobSubmissionProtocol tracker;
  private final TriggerConditionEvaluator conditions;
  private final IntervalCompletion completion;
  private final BackfillPlanner planner;
  private final OwnerRights owners;
  private final ScheduleManager scheduleManager;
  private final Map<Long, Backfill> open = new TreeMap<>();
  private final Map<Long, String> reasons = new HashMap<>();
  private volatile Runnable onWork = () -> {};

  @Activate
  public BackfillRunner(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference TriggerStore store,
      @Reference ProjectCatalog catalog,
      @Reference JobSubmissionProtocol tracker,
      @Reference ScheduleManager scheduleManager,
      @Reference Timetable.Reader timetables,
      @Reference TriggerConditionEvaluator conditions,
      @Reference IntervalCompletion completion,
      @Reference OwnerRights owners) {
    this.owners = owners;
    this.store = store;
    this.scheduleManager = scheduleManager;
    this.tracker = tracker;
    this.conditions = conditions;
    this.completion = completion;
    this.planner =
        new BackfillPlanner(
            catalog, tracker, completion, scheduleManager, timetables, settings.clock());
    store.openBackfills().forEach(backfill -> open.put(backfill.id(), backfill));
  }

  public void listen(Runnable listener) {
    onWork = listener;
  }

  @Override
  public Backfill plan(Project project, String flow, Request request, String user) {
    Backfill plan = planner.plan(project, flow, request, user);
    tracker.check(project, flow, plan.options());
    tracker.check(
        project, flow, RunOptions.DEFAULT.withParameters(request.parameters()), Strictness.STRICT);
    if (request.isNewestFirst() && conditions.needsPrevious(project.id(), flow)) {
      throw RefusedException.invalid(
          "Flow %s needs its previous interval, so it cannot be backfilled newest first."
              .formatted(flow));
    }
    return plan;
  }

  @Override
  public FlowCalendar calendar(
      Project project, String flow, Optional<String> schedule, Optional<String> to, int days) {
    return new CalendarReader(store, completion, planner.timetables(), planner.clock())
        .read(project.id(), flow, planner.scheduleFor(project, flow, schedule), to, days);
  }

  @Override
  public List<Wait> waits(Backfill plan) {
    TriggerConditionEvaluator.Waiter waiter = TriggerConditionEvaluator.Waiter.of(plan);
    Set<Long> ends =
        plan.intervals().stream().map(Backfill.Interval::end).collect(Collectors.toSet());
    List<Wait> waits = new ArrayList<>();
    for (Backfill.Interval interval : plan.intervals()) {
      Occasion occasion = occasionOf(plan, interval);
      (ends.contains(interval.start())
              ? conditions.missingData(waiter, occasion)
              : conditions.missing(waiter, occasion))
          .ifPresent(what -> waits.add(new Wait(interval.end(), "Waiting for " + what + ".")));
    }
    return waits;
  }

  private static Occasion occasionOf(Backfill backfill, Backfill.Interval interval) {
    return new Occasion(
        Occasion.Source.BACKFILL,
        backfill.id(),
        interval.end(),
        interval.start(),
        interval.end(),
        backfill.zone());
  }

  @Override
  public synchronized Progress start(Backfill plan) {
    Backfill backfill = save(plan);
    // The runs are started by the thread that also releases waiting ticks, so that a backfill and a
    // tick cannot both take one interval.
    onWork.run();
    return progress(backfill.id());
  }

  private Backfill save(Backfill changed) {
    Backfill backfill = store.put(changed);
    reasons.remove(backfill.id());
    open.compute(
        backfill.id(),
        (id, old) ->
            backfill.state() == Backfill.State.RUNNING || backfill.state() == Backfill.State.PAUSED
                ? backfill
                : null);
    return backfill;
  }

  /** Starts the runs that are due. Returns whether any backfill is still running. */
  public synchronized boolean advance() {
    OwnerRights.RightsCheck users = owners.cachedCheck();
    List.copyOf(open.keySet()).forEach(id -> pauseIfOwnerless(id, users));
    List.copyOf(open.values()).stream()
        .filter(backfill -> backfill.state() == Backfill.State.RUNNING)
        .forEach(this::advance);
    return open.values().stream().anyMatch(backfill -> backfill.state() == Backfill.State.RUNNING);
  }

  private void advance(Backfill backfill) {
    Map<Status, Integer> counts = store.countRuns(backfill.id());
    int started = counts.values().stream().mapToInt(Integer::intValue).sum();
    long inProgress =
        counts.entrySet().stream()
            .filter(count -> !count.getKey().isFinal())
            .mapToInt(Map.Entry::getValue)
            .sum();
    reasons.remove(backfill.id());
    if (started >= backfill.intervals().size() && inProgress == 0) {
      save(backfill.with(backfill.id(), Backfill.State.DONE));
    }
    for (;
        started < backfill.intervals().size() && inProgress < backfill.parallel();
        started++, inProgress++) {
      Backfill.Interval interval = backfill.intervals().get(started);
      Optional<IntervalState> intervalState =
          backfill.choice() == Choice.ALL
              ? Optional.empty()
              : Optional.of(historyOf(backfill).evaluate(interval));
      if (intervalState.filter(IntervalState::isDoneOrInProgress).isPresent()) {
        advance(save(withoutCoveredIntervals(backfill, started)));
        return;
      }
      Occasion occasion = occasionOf(backfill, interval);
      Optional<String> obstacle =
          intervalState
              .flatMap(BackfillRunner::blockingRun)
              .or(() -> conditions.missing(TriggerConditionEvaluator.Waiter.of(backfill), occasion))
              .map(
                  what ->
                      "The run for %s is waiting for %s."
                          .formatted(
                              Times.format(interval.end(), ZoneId.of(backfill.zone())), what))
              .or(
                  () ->
                      tracker
                          .fire(
                              List.of(
                                  new Firing(
                                      backfill.projectId(),
                                      backfill.flow(),
                                      backfill.options(),
                                      backfill.user(),
                                      occasion,
                                      null)))
                          .get(0));
      if (obstacle.isPresent()) {
        reasons.put(backfill.id(), obstacle.get());
        return;
      }
    }
  }

  /** Queries the user directories without holding this object's lock. */
  @Override
  public void pauseOwnerless() {
    OwnerRights.RightsCheck users = owners.freshCheck();
    open().stream()
        .filter(
            backfill ->
                backfill.state() == Backfill.State.RUNNING
                    && users.denialReason(backfill).isPresent())
        .forEach(backfill -> pauseIfOwnerless(backfill.id(), owners.cachedCheck()));
  }

  private synchronized void pauseIfOwnerless(long id, OwnerRights.RightsCheck users) {
    Backfill backfill = open.get(id);
    if (backfill != null && backfill.state() == Backfill.State.RUNNING) {
      users
          .denialReason(backfill)
          .ifPresent(denial -> open.put(id, owners.pause(backfill, denial)));
    }
  }

  @Override
  public synchronized List<Backfill> open() {
    return List.copyOf(open.values());
  }

  @Override
  public synchronized void handOver(long id, String user) {
    save(find(id).handedTo(user));
    onWork.run();
  }

  private IntervalEvaluator historyOf(Backfill backfill) {
    return completion.of(backfill.projectId(), backfill.flow(), backfill.options());
  }

  /**
   * Describes an unfinished run of the same interval, if there is one. The backfill waits for it,
   * because a run of only some jobs may still complete the interval, and no job should run twice at
   * once.
   */
  private static Optional<String> blockingRun(IntervalState intervalState) {
    return intervalState.runs().stream()
        .filter(run -> !run.status().isFinal())
        .findFirst()
        .map(run -> "run %d, which has the same interval, to end".formatted(run.id()));
  }

  /**
   * Removes the intervals that other runs have completed or started since the backfill was planned.
   */
  private Backfill withoutCoveredIntervals(Backfill backfill, int started) {
    List<Backfill.Interval> all = backfill.intervals();
    List<IntervalState> intervalStates =
        historyOf(backfill).evaluateAll(all.subList(started, all.size()));
    return backfill.withIntervals(
        IntStream.range(0, all.size())
            .filter(
                index ->
                    index < started || !intervalStates.get(index - started).isDoneOrInProgress())
            .mapToObj(all::get)
            .toList());
  }

  @Override
  public synchronized Progress progress(long id) {
    return progressOf(find(id));
  }

  private Progress progressOf(Backfill backfill) {
    boolean isHeld = scheduleManager.isHeld() && backfill.state() == Backfill.State.RUNNING;
    return new Progress(
        backfill,
        store.countRuns(backfill.id()),
        isHeld
            ? RestoreHold.REASON
            : backfill.pause() != null ? backfill.pause() : reasons.get(backfill.id()));
  }

  private Backfill find(long id) {
    return store
        .backfill(id)
        .orElseThrow(() -> RefusedException.notFound("There is no backfill %d.".formatted(id)));
  }

  @Override
  public synchronized List<Progress> list(Set<Long> projectIds, long before, int limit) {
    return store.backfills(projectIds, before, limit).stream().map(this::progressOf).toList();
  }

  /**
   * Changes a backfill's state. A cancel may be repeated, in case the server stopped before it had
   * killed the runs.
   */
  @Override
  public synchronized Progress change(long id, Backfill.State state, String user) {
    Backfill backfill = find(id);
    if (!open.containsKey(id) && backfill.state() != state) {
      throw RefusedException.conflict("Backfill %d is %s.".formatted(id, backfill.state()));
    }
    if (state == Backfill.State.RUNNING) {
      OwnerRights.refuseResumeIfDenied(
          backfill.user(), owners.cachedCheck().denialReason(backfill));
    }
    save(backfill.with(id, state));
    for (long runId :
        state == Backfill.State.CANCELLED ? store.unfinishedRuns(id) : List.<Long>of()) {
      try {
        tracker.control(runId, RunControl.CANCEL, user);
      } catch (RefusedException refusal) {
        // A conflict means that the run has just ended by itself.
        if (refusal.kind() != RefusedException.Kind.CONFLICT) {
          throw refusal;
        }
      }
    }
    onWork.run();
    return progress(id);
  }
}
