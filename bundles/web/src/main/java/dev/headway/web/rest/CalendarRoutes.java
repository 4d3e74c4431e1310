package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.UnsetValues;
import dev.headway.application.BackfillService;
import dev.headway.internal.trigger.FlowCalendar;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Optional;

/** The route for the calendar of a flow's logical days. */
record CalendarRoutes(BackfillService backfills) {
  private static final int DEFAULT_DAYS = 92;

  record CalendarQuery(
      @Description("The schedule whose ticks to show. Default: the one that a backfill would use.")
          Optional<String> schedule,
      @Description("The last date. Default: today, in the schedule's zone.") Optional<String> to,
      @Description("How many days, up to 732. Default: 92.") Optional<Integer> days) {}

  record Calendar(
      @Description("Absent if the flow has none, so that its ticks are the midnights.")
          Optional<String> schedule,
      String zone,
      @Description(
              "The first date. There are fewer days than were asked for if they have over 20,000 ticks.")
          String from,
      String to,
      @Description("The days that have a tick which is due, oldest first.")
          List<CalendarDay> days) {}

  record CalendarDay(
      @Description("The date of its ticks' logical times.") String date,
      @Description("How many of its ticks have a done interval.") int done,
      int inProgress,
      int failed,
      @Description("How many should have had a run, and have none that did all their jobs.")
          int missing,
      @Description(
              "How many have no run, and are outside the time in which the flow was scheduled.")
          int unscheduled,
      @Description("The latest run of a failed tick, or else of any.") Optional<Long> run) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /projects/{project}/flows/{flow}/calendar",
            "getCalendar",
            "Which of a flow's logical days are done, have failed or are missing. Needs READ.")
        .taking(CalendarQuery.class)
        .answers(
            Calendar.class,
            (invocation, query) ->
                toJson(
                    backfills.calendar(
                        invocation.caller(),
                        invocation.project(),
                        invocation.text("flow"),
                        query.schedule(),
                        query.to(),
                        query.days().orElse(DEFAULT_DAYS))));
  }

  private static Calendar toJson(FlowCalendar calendar) {
    return new Calendar(
        Optional.ofNullable(calendar.schedule()),
        calendar.zone(),
        calendar.from().toString(),
        calendar.to().toString(),
        calendar.days().stream()
            .map(
                day ->
                    new CalendarDay(
                        day.date().toString(),
                        day.count(FlowCalendar.State.DONE),
                        day.count(FlowCalendar.State.IN_PROGRESS),
                        day.count(FlowCalendar.State.FAILED),
                        day.count(FlowCalendar.State.MISSING),
                        day.count(FlowCalendar.State.UNSCHEDULED),
                        UnsetValues.id(day.runId())))
            .toList());
  }
}
