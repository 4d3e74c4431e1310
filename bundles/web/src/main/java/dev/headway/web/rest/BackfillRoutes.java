package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.schedule.BackfillJson;
import dev.headway.api.schedule.BackfillPlan;
import dev.headway.api.schedule.BackfillRequest;
import dev.headway.api.schedule.BackfillWait;
import dev.headway.application.BackfillService;
import dev.headway.core.Times;
import dev.headway.internal.secret.SecretParameters;
import dev.headway.internal.trigger.Backfill;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes for backfills, which run flows for past times. */
record BackfillRoutes(BackfillService backfills) {
  private static final String OF_FLOW = "/projects/{project}/flows/{flow}/backfills";

  record BackfillFilter(
      Optional<String> project,
      @Description(PageQuery.AFTER) Optional<String> after,
      @Description(PageQuery.LIMIT) Optional<Integer> limit) {}

  void addTo(Routes routes) {
    routes
        .add(
            "POST " + OF_FLOW + "/plan",
            "planBackfill",
            "The times that a backfill would run for. It starts nothing. Needs EXECUTE.")
        .taking(BackfillRequest.class)
        .answers(
            BackfillPlan.class,
            (invocation, request) -> {
              Backfill plan =
                  backfills.plan(
                      invocation.caller(),
                      invocation.project(),
                      invocation.text("flow"),
                      request.toRequest());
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
            (invocation, request) ->
                toJson(
                    backfills.start(
                        invocation.caller(),
                        invocation.project(),
                        invocation.text("flow"),
                        request.toRequest(),
                        request.isConfirmed().orElse(false))));
    routes
        .add(
            "GET /backfills",
            "listBackfills",
            "The backfills that the caller may read, newest first.")
        .taking(BackfillFilter.class)
        .lists(
            BackfillJson.class,
            (invocation, filter) -> {
              PageQuery page = new PageQuery(filter.after(), filter.limit());
              return page.of(
                  backfills
                      .list(
                          invocation.caller(),
                          filter.project(),
                          page.afterId(Long.MAX_VALUE),
                          page.size() + 1)
                      .stream()
                      .map(BackfillRoutes::toJson)
                      .toList(),
                  BackfillJson::id);
            });
    routes
        .add("GET /backfills/{id}", "getBackfill", "A backfill and its progress. Needs READ.")
        .answers(
            BackfillJson.class,
            (invocation, none) ->
                toJson(backfills.get(invocation.caller(), invocation.path().number("id"))));
    add(
        routes,
        "pause",
        Backfill.State.PAUSED,
        "Pauses a backfill. Its unfinished runs continue, and no others start.");
    add(routes, "resume", Backfill.State.RUNNING, "Ends a pause.");
    add(
        routes,
        "cancel",
        Backfill.State.CANCELLED,
        "Cancels a backfill. Its unfinished runs are killed, and no others start.");
  }

  private void add(Routes routes, String verb, Backfill.State state, String summary) {
    routes
        .add("POST /backfills/{id}/" + verb, verb + "Backfill", summary + " Needs EXECUTE.")
        .answers(
            BackfillJson.class,
            (invocation, none) ->
                toJson(
                    backfills.change(invocation.caller(), invocation.path().number("id"), state)));
  }

  static BackfillJson toJson(BackfillService.BackfillDetails details) {
    Backfill backfill = details.progress().backfill();
    Map<String, Integer> runs = new LinkedHashMap<>();
    details.progress().runs().forEach((status, count) -> runs.put(status.name(), count));
    List<Instant> times =
        backfill.intervals().stream()
            .map(interval -> Instant.ofEpochMilli(interval.end()))
            .toList();
    return new BackfillJson(
        backfill.id(),
        details.project(),
        backfill.flow(),
        backfill.user(),
        backfill.state(),
        Optional.ofNullable(details.progress().reason()),
        Instant.ofEpochMilli(backfill.createTime()),
        times.stream().min(Comparator.naturalOrder()),
        times.stream().max(Comparator.naturalOrder()),
        Optional.of(backfill.zone()),
        Optional.of(backfill.choice()),
        Optional.of(times.size() > 1 && times.get(0).isAfter(times.get(1))),
        Optional.of(SecretParameters.shown(backfill.options().parameters(), details.masks())),
        backfill.parallel(),
        backfill.intervals().size(),
        runs);
  }
}
