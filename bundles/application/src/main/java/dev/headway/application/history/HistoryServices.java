package dev.headway.application.history;

import dev.headway.application.ProjectService;
import dev.headway.application.RunService;
import dev.headway.application.ScheduleService;
import dev.headway.internal.history.RunHistory;
import java.time.Clock;

/** The services that read the history of runs. They share one set of cached statistics. */
public record HistoryServices(
    DurationStatistics statistics,
    ActivityService activity,
    TimelineService timeline,
    RunSearchService search) {
  public static HistoryServices of(
      RunHistory history,
      RunService runs,
      ProjectService projects,
      ScheduleService schedules,
      Clock clock) {
    DurationStatistics statistics = new DurationStatistics(history);
    return new HistoryServices(
        statistics,
        new ActivityService(runs, projects, history, statistics, clock),
        new TimelineService(schedules, history, statistics),
        new RunSearchService(runs, projects, history));
  }
}
