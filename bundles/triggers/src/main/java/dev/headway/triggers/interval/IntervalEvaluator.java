package dev.headway.triggers.interval;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.store.TriggerStore.TimedRun;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Tick;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * The rule for when an interval of a flow is done: once every job that its schedule enables has
 * succeeded for it, in one run or across several ended runs.
 *
 * <p>A run counts for an interval if it has the same end, starts no later and does the {@link
 * SameWorkFilter same work}. The jobs of those runs are read only if no single run decides the
 * answer.
 */
public final class IntervalEvaluator {
  /**
   * How far the interval of a covering run may extend past the end of the queried period. This
   * bounds the query.
   */
  private static final long MAX_OVERHANG_MILLIS = Duration.ofDays(32).toMillis();

  private static final int NEXT_RUNS = 4;

  private final TriggerStore store;
  private final long projectId;
  private final String flow;
  private final DisabledNodes disabledBySchedule;
  private final SameWorkFilter sameWork;
  private final IntFunction<List<CompletionNode>> graphs;

  /**
   * The first point in a period that done intervals do not cover.
   *
   * @param missingJobs which jobs have not succeeded there, if that interval is partly done
   */
  public record Gap(long start, Optional<String> missingJobs) {
    /** Returns a suffix for a wait reason, which is empty if there is no detail. */
    public String detail() {
      return missingJobs.map(text -> " (" + text + ")").orElse("");
    }
  }

  IntervalEvaluator(
      TriggerStore store,
      long projectId,
      String flow,
      DisabledNodes disabledBySchedule,
      SameWorkFilter sameWork,
      IntFunction<List<CompletionNode>> graphs) {
    this.sameWork = sameWork;
    this.store = store;
    this.projectId = projectId;
    this.flow = flow;
    this.disabledBySchedule = disabledBySchedule;
    this.graphs = graphs;
  }

  public IntervalState evaluate(Tick tick) {
    return evaluate(new Backfill.Interval(tick.intervalStart(), tick.time()));
  }

  public IntervalState evaluate(Backfill.Interval interval) {
    return evaluateAll(List.of(interval)).get(0);
  }

  /** Evaluates several intervals with one query, and returns the results in the same order. */
  public List<IntervalState> evaluateAll(List<Backfill.Interval> intervals) {
    if (intervals.isEmpty()) {
      return List.of();
    }
    LongSummaryStatistics ends =
        intervals.stream().mapToLong(Backfill.Interval::end).summaryStatistics();
    Map<Long, List<TimedRun>> byEnd =
        byEnd(
            sameWork.filter(
                store.runs(projectId, flow, ends.getMin() - 1, ends.getMax(), ends.getMax())));
    return intervals.stream().map(interval -> stateOf(runsFor(interval, byEnd))).toList();
  }

  /** Returns the first gap, or empty if done intervals of any lengths cover the whole period. */
  public Optional<Gap> firstGap(long from, long to) {
    List<TimedRun> runs =
        sameWork.filter(store.runs(projectId, flow, from, to + MAX_OVERHANG_MILLIS, to));
    Map<Long, List<TimedRun>> byEnd = byEnd(runs);
    Gap gap = new Gap(from, Optional.empty());
    for (Backfill.Interval interval :
        runs.stream()
            .map(run -> intervalOf(run.occasion()))
            .distinct()
            .sorted(Comparator.comparingLong(Backfill.Interval::start))
            .toList()) {
      if (gap.start() < to && interval.start() <= gap.start() && interval.end() > gap.start()) {
        IntervalState intervalState = stateOf(runsFor(interval, byEnd));
        gap =
            intervalState.isDone()
                ? new Gap(interval.end(), Optional.empty())
                : new Gap(gap.start(), intervalState.describeMissingJobs());
      }
    }
    return Optional.of(gap).filter(any -> any.start() < to);
  }

  /**
   * Returns whether the interval is done although one of its runs failed. The jobs affected by that
   * failure count only if a later run has completed them.
   */
  public boolean isDoneSince(long failedRun, Occasion occasion) {
    // An interval can have thousands of runs that were started by hand, and one of the next few
    // usually decides. A flow-level retry cannot, because its original run may not be among them.
    List<TimedRun> next =
        repeatsOf(failedRun, occasion, store.runsFrom(projectId, flow, failedRun, NEXT_RUNS));
    if (next.stream()
        .anyMatch(run -> run.id() > failedRun && run.root() < 0 && isWholeSuccess(run, next))) {
      return true;
    }
    long end = occasion.intervalEnd();
    List<TimedRun> runs =
        repeatsOf(failedRun, occasion, store.runs(projectId, flow, end - 1, end, end));
    List<TimedRun> later =
        runs.stream().filter(run -> run.id() > failedRun && run.status().isFinal()).toList();
    return !later.isEmpty()
        && (later.stream().anyMatch(run -> isWholeSuccess(run, runs))
            || missingJobs(runs, failedRun).isEmpty());
  }

  private List<TimedRun> repeatsOf(long failedRun, Occasion occasion, List<TimedRun> candidates) {
    List<TimedRun> all = runsFor(intervalOf(occasion), byEnd(candidates));
    return all.stream()
        .filter(run -> run.id() == failedRun)
        .findFirst()
        .map(failed -> sameWork.repeatsOf(all, failed))
        .orElse(List.of());
  }

  private static Backfill.Interval intervalOf(Occasion occasion) {
    return new Backfill.Interval(occasion.intervalStart(), occasion.intervalEnd());
  }

  private static Map<Long, List<TimedRun>> byEnd(List<TimedRun> runs) {
    return runs.stream().collect(Collectors.groupingBy(run -> run.occasion().intervalEnd()));
  }

  private static List<TimedRun> runsFor(
      Backfill.Interval interval, Map<Long, List<TimedRun>> byEnd) {
    return byEnd.getOrDefault(interval.end(), List.of()).stream()
        .filter(run -> run.occasion().intervalStart() <= interval.start())
        .toList();
  }

  private IntervalState stateOf(List<TimedRun> runs) {
    boolean isGoing =
        runs.stream().anyMatch(run -> !run.status().isFinal() && omittedBy(run, runs).isEmpty());
    if (runs.stream().anyMatch(run -> isWholeSuccess(run, runs))) {
      return new IntervalState(true, List.of(), runs, isGoing);
    }
    List<TimedRun> ended = runs.stream().filter(run -> run.status().isFinal()).toList();
    // A single failed run can complete the interval only if it ran a job that the schedule
    // disables, so otherwise its jobs need not be read.
    if (ended.isEmpty()
        || (ended.size() == 1
            && ended.get(0).hasFailed()
            && disabledBySchedule.without(disabledBy(ended.get(0))).isEmpty())) {
      return new IntervalState(false, List.of(), runs, isGoing);
    }
    List<String> missing = missingJobs(runs, -1);
    return new IntervalState(missing.isEmpty(), missing, runs, isGoing);
  }

  private boolean isWholeSuccess(TimedRun run, List<TimedRun> runs) {
    return run.status() == Status.SUCCEEDED
        && !run.succeededPastFailure()
        && omittedBy(run, runs).isEmpty();
  }

  /**
   * Returns the nodes that a run disabled and the schedule does not. A flow-level retry also
   * disables the jobs that have succeeded, but it has their outputs, so it counts like its original
   * run.
   */
  private DisabledNodes omittedBy(TimedRun run, List<TimedRun> runs) {
    return disabledBy(
            runs.stream().filter(first -> first.id() == run.root()).findFirst().orElse(run))
        .without(disabledBySchedule);
  }

  private static DisabledNodes disabledBy(TimedRun run) {
    return new DisabledNodes(Set.copyOf(run.disabled()));
  }

  /**
   * Returns the jobs that have not succeeded, according to the project version of the last run. It
   * stops at the first run after which none is missing, so that a later failure or a new job does
   * not undo a done interval.
   *
   * @param failedRun a run whose failure later runs must make up for, or -1
   */
  private List<String> missingJobs(List<TimedRun> runs, long failedRun) {
    JobTally tally = new JobTally(disabledBySchedule);
    List<String> missing = List.of();
    for (TimedRun run : runs) {
      if (!run.status().isFinal() && run.id() != failedRun) {
        continue;
      }
      List<CompletionNode> graph = graphs.apply(run.version());
      JobTally.RunOutcomes outcomes =
          new JobTally.RunOutcomes(
              run.status() == Status.SUCCEEDED,
              omittedBy(run, runs),
              store.outcomes(run.id()).stream()
                  .collect(
                      Collectors.toMap(
                          TriggerStore.NodeOutcome::nestedId, any -> any, (one, other) -> one)));
      if (run.id() == failedRun) {
        tally.reopen(outcomes);
      }
      tally.add(graph, outcomes);
      missing = tally.missingJobs(graph);
      if (missing.isEmpty() && run.id() > failedRun) {
        break;
      }
    }
    return missing;
  }
}
