package dev.headway.web.rest;

import dev.headway.core.Times;
import dev.headway.core.trigger.Backfill;
import dev.headway.core.trigger.Backfills;
import dev.headway.web.action.Backfilling;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Page;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Running flows for past times. */
record BackfillRoutes(Backfilling backfills) {
  private static final String OF_FLOW = "/projects/{project}/flows/{flow}/backfills";

  record BackfillRequest(
      @About("A date or a time; with no offset, in the schedule's zone.") String from,
      @About("Likewise. A date includes its whole day.") String to,
      @About(
              "The one whose ticks and options to use. Default: the flow's own, or else each midnight.")
          Optional<String> schedule,
      @About(
              "MISSING: those that are not done. FAILED: those of them that have a failed run. Default: MISSING.")
          Optional<Backfills.Choice> choice,
      Optional<Boolean> isNewestFirst,
      @About("How many runs go at once. Default: 1.") Optional<Integer> parallel,
      Optional<Map<String, String>> parameters,
      @About("Whether to go ahead without the flows that the schedule waits for.")
          Optional<Boolean> ignoresConditions,
      @About("Needed for more than 100 runs.") Optional<Boolean> isConfirmed) {
    Backfills.Request toRequest() {
      return new Backfills.Request(
          from,
          to,
          schedule,
          choice.orElse(Backfills.Choice.MISSING),
          isNewestFirst.orElse(false),
          parallel.orElse(1),
          parameters.orElse(Map.of()),
          ignoresConditions.orElse(false));
    }
  }

  record BackfillPlan(
      @About("The logical times, in the order of their runs.") List<String> times,
      @About(
              "Those that could not start at present. Runs start in order, so the ones after them wait too.")
          List<BackfillWait> waiting) {}

  record BackfillWait(String time, String reason) {}

  record BackfillJson(
      long id,
      String project,
      String flow,
      String user,
      Backfill.State state,
      @About("Why it starts no more at present.") Optional<String> reason,
      Instant createTime,
      int parallel,
      @About("How many runs it is to have.") int total,
      @About("How many of those that it has started stand at each status.")
          Map<String, Integer> runs) {
    static BackfillJson of(Backfilling.Shown shown) {
      Backfill backfill = shown.progress().backfill();
      Map<String, Integer> runs = new LinkedHashMap<>();
      shown.progress().runs().forEach((status, count) -> runs.put(status.name(), count));
      return new BackfillJson(
          backfill.id(),
          shown.project(),
          backfill.flow(),
          backfill.user(),
          backfill.state(),
          Optional.ofNullable(shown.progress().reason()),
          Instant.ofEpochMilli(backfill.createTime()),
          backfill.parallel(),
          backfill.intervals().size(),
          runs);
    }
  }

  void addTo(Routes routes) {
    routes
        .add(
            "POST " + OF_FLOW + "/plan",
            "planBackfill",
            "The times that a backfill would run for. It starts nothing. Needs EXECUTE.")
        .taking(BackfillRequest.class)
        .answers(
            BackfillPlan.class,
            (call, request) -> {
              Backfill plan =
                  backfills.plan(
                      call.caller(), call.project(), call.text("flow"), request.toRequest());
              ZoneId zone = ZoneId.of(plan.zone());
              return new BackfillPlan(
                  plan.intervals().stream()
                      .map(interval -> Times.format(interval.end(), zone))
                      .toList(),
                  backfills.waits(plan).stream()
                      .map(wait -> new BackfillWait(Times.format(wait.time(), zone), wait.reason()))
                      .toList());
            });
    routes
        .add(
            "POST " + OF_FLOW,
            "startBackfill",
            "Runs a flow for each tick of a range. Needs EXECUTE.")
        .taking(BackfillRequest.class)
        .creates(
            BackfillJson.class,
            (call, request) ->
                BackfillJson.of(
                    backfills.start(
                        call.caller(),
                        call.project(),
                        call.text("flow"),
                        request.toRequest(),
                        request.isConfirmed().orElse(false))));
    routes
        .add(
            "GET /backfills",
            "listBackfills",
            "The backfills that the caller may read, newest first.")
        .taking(Page.Query.class)
        .lists(
            BackfillJson.class,
            (call, page) ->
                page.of(
                    backfills
                        .list(call.caller(), page.afterId(Long.MAX_VALUE), page.size() + 1)
                        .stream()
                        .map(BackfillJson::of)
                        .toList(),
                    BackfillJson::id));
    routes
        .add("GET /backfills/{id}", "getBackfill", "How far a backfill has come. Needs READ.")
        .answers(
            BackfillJson.class,
            (call, none) ->
                BackfillJson.of(backfills.get(call.caller(), call.path().number("id"))));
    add(routes, "pause", Backfill.State.PAUSED, "Lets its runs go on, and starts no others.");
    add(routes, "resume", Backfill.State.RUNNING, "Ends a pause.");
    add(routes, "cancel", Backfill.State.CANCELLED, "Kills its runs, and starts no others.");
  }

  private void add(Routes routes, String verb, Backfill.State state, String summary) {
    routes
        .add("POST /backfills/{id}/" + verb, verb + "Backfill", summary + " Needs EXECUTE.")
        .answers(
            BackfillJson.class,
            (call, none) ->
                BackfillJson.of(backfills.change(call.caller(), call.path().number("id"), state)));
  }
}
