package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.application.history.DurationTrend;
import dev.headway.application.history.JobHistory;
import java.util.Optional;

/** How long a job or a flow usually takes, and whether that has changed. */
record TrendJson(
    @Description("The median of the latest successes, since the change if there is one.")
        long usualMillis,
    @Description("Present if the duration has changed by more than its variation explains.")
        Optional<DurationChange> change) {

  record DurationChange(
      @Description("The median before the change.") long beforeMillis,
      @Description("The median since the change.") long afterMillis,
      @Description("How many successes there have been since.") int runs) {
    static DurationChange of(DurationTrend.Change change) {
      return new DurationChange(change.beforeMillis(), change.afterMillis(), change.runs());
    }
  }

  static TrendJson of(DurationTrend trend) {
    return new TrendJson(trend.usualMillis(), trend.change().map(DurationChange::of));
  }

  static Optional<TrendJson> of(JobHistory job) {
    return job.trend()
        .map(trend -> new TrendJson(trend.usualMillis(), job.change().map(DurationChange::of)));
  }
}
