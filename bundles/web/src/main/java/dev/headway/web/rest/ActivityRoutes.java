package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.application.history.ActivityService;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The route for the charts of the last day. */
record ActivityRoutes(ActivityService activity) {
  record Activity(
      @Description("The last 24, oldest first. The last has not ended.") List<ActivityHour> hours,
      @Description("Up to 20 jobs that became slower in the last two weeks, by the time lost.")
          List<Slowdown> slowdowns) {}

  record ActivityHour(
      Instant from,
      Instant until,
      @Description("The runs that were submitted in it, by status.") Map<String, Integer> runs,
      @Description("The slots that all projects used, on average.") double meanSlots,
      @Description("The same, in its busiest minute.") double peakSlots,
      @Description("How many jobs got a slot in it, or are still queued.") long queuedJobs,
      @Description("How long those jobs waited for a slot.") long meanWaitMillis,
      long maxWaitMillis) {}

  record Slowdown(
      String project,
      String flow,
      @Description("Its nested id.") String job,
      TrendJson.DurationChange change,
      @Description("When the first slow run ended.") Instant since) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /activity",
            "getActivity",
            "The outcomes, slots and waits of the last day, and the jobs that got slower, as far as the caller may read them.")
        .answers(
            Activity.class,
            (invocation, none) ->
                new Activity(
                    activity.lastDay(invocation.caller()).stream()
                        .map(ActivityRoutes::toJson)
                        .toList(),
                    activity.slowdowns(invocation.caller()).stream()
                        .map(ActivityRoutes::toJson)
                        .toList()));
  }

  private static ActivityHour toJson(ActivityService.Hour hour) {
    Map<String, Integer> runs = new TreeMap<>();
    hour.runs().forEach((status, count) -> runs.put(status.name(), count));
    return new ActivityHour(
        Instant.ofEpochMilli(hour.from()),
        Instant.ofEpochMilli(hour.until()),
        runs,
        hour.meanSlots(),
        hour.peakSlots(),
        hour.waits().getCount(),
        Math.round(hour.waits().getAverage()),
        Math.max(0, hour.waits().getMax()));
  }

  private static Slowdown toJson(ActivityService.Slowdown slowdown) {
    return new Slowdown(
        slowdown.project(),
        slowdown.flow(),
        slowdown.job(),
        TrendJson.DurationChange.of(slowdown.change()),
        Instant.ofEpochMilli(slowdown.firstRun().endTime()));
  }
}
