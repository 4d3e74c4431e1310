package dev.headway.application.history;

import dev.headway.application.ApplicationServices;
import dev.headway.core.Settings;
import dev.headway.internal.history.RunHistory;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The services that read the history of runs. They share one set of cached statistics. */
@Component(service = HistoryServices.class)
public final class HistoryServices {
  private final DurationStatistics statistics;
  private final ActivityService activity;
  private final TimelineService timeline;
  private final RunSearchService search;

  @Activate
  public HistoryServices(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference ApplicationServices application,
      @Reference RunHistory history) {
    statistics = new DurationStatistics(history);
    activity =
        new ActivityService(
            application.runs(), application.projects(), history, statistics, settings.clock());
    timeline = new TimelineService(application.schedules(), history, statistics);
    search = new RunSearchService(application.runs(), application.projects(), history);
  }

  public DurationStatistics statistics() {
    return statistics;
  }

  public ActivityService activity() {
    return activity;
  }

  public TimelineService timeline() {
    return timeline;
  }

  public RunSearchService search() {
    return search;
  }
}
