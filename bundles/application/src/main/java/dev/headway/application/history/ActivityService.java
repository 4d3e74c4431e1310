package dev.headway.application.history;

import dev.headway.application.OverviewService;
import dev.headway.application.ProjectService;
import dev.headway.application.RunService;
import dev.headway.auth.access.Caller;
import dev.headway.core.run.Status;
import dev.headway.internal.history.FlowKey;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.history.TimeBuckets;
import dev.headway.internal.project.Project;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sums up the last day: the outcomes of runs, the use of slots, waits for slots and slower jobs.
 */
public final class ActivityService {
  private static final long MINUTE = Duration.ofMinutes(1).toMillis();
  private static final int MINUTES_PER_HOUR = 60;
  private static final int HOURS = 24;

  /** A flow that has not run for this long is not looked at. It is long enough for a weekend. */
  private static final Duration RECENT_RUNS = Duration.ofDays(3);

  /** A job that has been slow for longer than this is no longer reported. */
  private static final Duration RECENT_CHANGES = Duration.ofDays(14);

  /**
   * One hour.
   *
   * @param runs the statuses of the runs that were submitted in it
   * @param meanSlots the slots in use by all projects, on average over the part that has passed
   * @param peakSlots the same for its busiest minute
   * @param waits how long each job that got a slot in it had waited, or has waited so far
   */
  public record Hour(
      long from,
      long until,
      Map<Status, Integer> runs,
      double meanSlots,
      double peakSlots,
      LongSummaryStatistics waits) {}

  /** A job that takes longer than it did. */
  public record Slowdown(
      String project,
      String flow,
      String job,
      DurationTrend.Change change,
      RunHistory.EndedRun firstRun) {}

  private final RunService runs;
  private final ProjectService projects;
  private final RunHistory history;
  private final DurationStatistics statistics;
  private final Clock clock;

  public ActivityService(
      RunService runs,
      ProjectService projects,
      RunHistory history,
      DurationStatistics statistics,
      Clock clock) {
    this.runs = runs;
    this.projects = projects;
    this.history = history;
    this.statistics = statistics;
    this.clock = clock;
  }

  /** Returns the present hour and those before it, oldest first. */
  public List<Hour> lastDay(Caller caller) {
    long now = clock.millis();
    long hour = MINUTES_PER_HOUR * MINUTE;
    TimeBuckets hours = new TimeBuckets((now / hour + 1 - HOURS) * hour, hour, HOURS);
    Set<Long> readable = runs.readableProjects(caller);
    List<RunHistory.StatusCount> counts = history.countByStatus(readable, hours);
    List<LongSummaryStatistics> waits =
        Stream.generate(LongSummaryStatistics::new).limit(HOURS).toList();
    history.forEachQueueWait(
        readable,
        hours.from(),
        (from, until) -> {
          long end = until < 0 ? now : until;
          if (end >= from) {
            waits.get(hours.indexOf(end)).accept(end - from);
          }
        });
    double[] slots = slotsByMinute(hours, now);
    return IntStream.range(0, HOURS)
        .mapToObj(
            index -> {
              DoubleSummaryStatistics used =
                  Arrays.stream(slots, index * MINUTES_PER_HOUR, (index + 1) * MINUTES_PER_HOUR)
                      .summaryStatistics();
              double mean =
                  used.getSum()
                      * MINUTE
                      / Math.max(MINUTE, Math.min(hour, now - hours.startOf(index)));
              return new Hour(
                  hours.startOf(index),
                  hours.startOf(index + 1),
                  counts.stream()
                      .filter(count -> count.bucket() == index)
                      .collect(
                          Collectors.toMap(
                              RunHistory.StatusCount::status, RunHistory.StatusCount::runs)),
                  mean,
                  Math.max(mean, used.getMax()),
                  waits.get(index));
            })
        .toList();
  }

  private double[] slotsByMinute(TimeBuckets hours, long now) {
    TimeBuckets minutes = new TimeBuckets(hours.from(), MINUTE, HOURS * MINUTES_PER_HOUR);
    double[] slots = new double[minutes.count()];
    history.forEachSlotUse(
        hours.from(), (start, end) -> minutes.add(slots, start, end < 0 ? now : end, 1));
    return slots;
  }

  /** Returns the jobs that have become slower, those that lose the most time first. */
  public List<Slowdown> slowdowns(Caller caller) {
    long now = clock.millis();
    Map<Long, String> names =
        projects.readable(caller).stream().collect(Collectors.toMap(Project::id, Project::name));
    return history.flowsEndedSince(now - RECENT_RUNS.toMillis()).stream()
        .flatMap(
            flow ->
                Stream.ofNullable(names.get(flow.projectId()))
                    .flatMap(project -> slowdowns(project, flow)))
        .filter(slowdown -> slowdown.firstRun().endTime() >= now - RECENT_CHANGES.toMillis())
        .sorted(
            Comparator.comparingLong(
                    (Slowdown slowdown) ->
                        slowdown.change().beforeMillis() - slowdown.change().afterMillis())
                .thenComparing(Slowdown::job))
        .limit(OverviewService.MAX_ITEMS)
        .toList();
  }

  private Stream<Slowdown> slowdowns(String project, FlowKey flow) {
    return statistics.jobsOf(flow).entrySet().stream()
        .flatMap(
            job ->
                job.getValue().change().stream()
                    .filter(change -> change.afterMillis() > change.beforeMillis())
                    .map(
                        change ->
                            new Slowdown(
                                project,
                                flow.flow(),
                                job.getKey(),
                                change,
                                job.getValue().firstRunOf(change))));
  }
}
