package dev.headway.application.history;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.core.run.Status;
import dev.headway.internal.history.FlowKey;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.history.WorkTime;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunSummary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/**
 * The durations of runs and jobs. It checks no right, so pass only runs and flows that the caller
 * may read. Its caches are keyed by the end times of runs, so they are never out of date.
 */
public final class DurationStatistics {
  /** How many of a flow's latest runs its statistics come from. */
  private static final int RUNS = 30;

  /** No further run of a flow is read after this many jobs. */
  private static final int MAX_JOBS_READ = 50_000;

  private static final int MAX_CACHED_RUNS = 50_000;
  private static final int MAX_CACHED_DURATIONS = 500_000;
  private static final int SLOT_SAMPLES = 3;
  private static final int SCHEDULED_SAMPLES = 5;

  private final RunHistory history;
  private final Cache<RunHistory.EndedRun, WorkTime> workTimes =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_CACHED_RUNS).build();
  private final Cache<RunHistory.EndedRun, RunHistory.Coverage> coverages =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_CACHED_RUNS).build();
  private final Cache<RunHistory.EndedRun, Long> slotMillis =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_CACHED_RUNS / 5).build();
  private final Cache<List<RunHistory.EndedRun>, Map<String, JobHistory>> jobs =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_DURATIONS)
          .weigher(
              (List<RunHistory.EndedRun> runs, Map<String, JobHistory> all) ->
                  (1 + runs.size()) * (1 + all.size()))
          .build();

  private record Sample(RunHistory.EndedRun run, RunHistory.JobDuration job) {}

  public DurationStatistics(RunHistory history) {
    this.history = history;
  }

  public WorkTime workTime(RunSummary run) {
    return workTime(run.id(), run.status(), run.endTime());
  }

  WorkTime workTime(long runId, Status status, long endTime) {
    return status.isFinal()
        ? workTime(new RunHistory.EndedRun(runId, status, endTime))
        : history.workTime(runId);
  }

  private WorkTime workTime(RunHistory.EndedRun run) {
    return workTimes.get(run, any -> history.workTime(run.id()));
  }

  /** Returns the working time of a flow's successful runs, if it has had one of late. */
  public Optional<DurationTrend> ofFlow(FlowKey flow) {
    return ofRuns(history.endedRuns(flow, RUNS));
  }

  /** The runs are newest first. */
  public Optional<DurationTrend> ofRuns(List<RunHistory.EndedRun> runs) {
    return trendOf(wholeSuccesses(runs).mapToLong(run -> workTime(run).millis()));
  }

  /**
   * Returns how long a successful run of the flow usually holds slots, summed over its attempts.
   */
  Optional<Long> usualSlotMillis(FlowKey flow) {
    return trendOf(
            wholeSuccesses(history.endedRuns(flow, RUNS))
                .limit(SLOT_SAMPLES)
                .mapToLong(run -> slotMillis.get(run, any -> history.slotMillis(run.id()))))
        .map(DurationTrend::usualMillis);
  }

  /**
   * Leaves out the runs of only a part of the flow, which would make it look faster. A flow may
   * skip some jobs in every run, so a run is compared with the latest scheduled ones, or else with
   * the fullest one.
   */
  private Stream<RunHistory.EndedRun> wholeSuccesses(List<RunHistory.EndedRun> runs) {
    List<RunHistory.EndedRun> successes =
        runs.stream().limit(RUNS).filter(run -> run.status() == Status.SUCCEEDED).toList();
    List<RunHistory.Coverage> all = successes.stream().map(this::coverage).toList();
    long[] scheduled =
        all.stream()
            .filter(RunHistory.Coverage::isScheduled)
            .limit(SCHEDULED_SAMPLES)
            .mapToLong(RunHistory.Coverage::jobsNotRun)
            .sorted()
            .toArray();
    long usual =
        scheduled.length > 0
            ? scheduled[(scheduled.length - 1) / 2]
            : all.stream().mapToLong(RunHistory.Coverage::jobsNotRun).min().orElse(0);
    return successes.stream().filter(run -> coverage(run).jobsNotRun() <= usual);
  }

  private RunHistory.Coverage coverage(RunHistory.EndedRun run) {
    return coverages.get(run, any -> history.coverage(run.id()));
  }

  private static Optional<DurationTrend> trendOf(LongStream newestFirst) {
    long[] millis = newestFirst.toArray();
    ArrayUtils.reverse(millis);
    return millis.length == 0 ? Optional.empty() : Optional.of(DurationTrend.of(millis));
  }

  /** Returns the history of each job in a flow's latest runs, by nested id. */
  Map<String, JobHistory> jobsOf(FlowKey flow) {
    return jobsOf(history.endedRuns(flow, RUNS));
  }

  /** The runs are of one flow, and newest first. */
  public Map<String, JobHistory> jobsOf(List<RunHistory.EndedRun> runs) {
    return jobs.get(runs.stream().limit(RUNS).toList(), this::readJobs);
  }

  private Map<String, JobHistory> readJobs(List<RunHistory.EndedRun> runs) {
    Map<String, List<Sample>> samples = new HashMap<>();
    int jobsRead = 0;
    for (RunHistory.EndedRun run : runs) {
      List<RunHistory.JobDuration> durations = history.jobDurations(run.id());
      durations.forEach(
          job ->
              samples
                  .computeIfAbsent(job.nestedId(), any -> new ArrayList<>())
                  .add(new Sample(run, job)));
      jobsRead += durations.size();
      if (jobsRead >= MAX_JOBS_READ) {
        break;
      }
    }
    return samples.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, job -> historyOf(job.getValue())));
  }

  private static JobHistory historyOf(List<Sample> newestFirst) {
    List<Sample> ran = newestFirst.stream().filter(sample -> sample.job().millis() >= 0).toList();
    List<RunHistory.EndedRun> runs = new ArrayList<>(ran.stream().map(Sample::run).toList());
    Collections.reverse(runs);
    return new JobHistory(
        trendOf(ran.stream().mapToLong(sample -> sample.job().millis())),
        runs,
        ran.stream().anyMatch(sample -> sample.job().isWait()));
  }

  /** Returns when a run should end, if it is running and its flow has the history to tell. */
  public Optional<RunEstimate> estimate(RunSummary run, NodeView nodes, long now) {
    FlowKey flow = new FlowKey(run.projectId(), run.flow());
    return run.status() == Status.RUNNING
        ? ofFlow(flow)
            .flatMap(usual -> RunEstimate.of(nodes, jobsOf(flow), usual.usualMillis(), now))
        : Optional.empty();
  }
}
