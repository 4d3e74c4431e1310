package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.Page;
import dev.headway.api.run.RunJson;
import dev.headway.application.RunService;
import dev.headway.application.history.RunSearchService;
import dev.headway.core.Times;
import dev.headway.core.run.Status;
import dev.headway.internal.run.RunQuery;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The routes that search the history of runs. */
record RunListRoutes(RunService runs, RunSearchService search, RunMapper mapper) {
  record RunFilter(
      Optional<String> project,
      Optional<String> flow,
      Optional<List<Status>> status,
      Optional<String> user,
      @Description(
              "True to match the project, the flow and the user in any case, and by a part unless a whole name matches.")
          Optional<Boolean> isLoose,
      @Description("Only runs submitted at or after this date or time; with no offset, in UTC.")
          Optional<String> from,
      @Description("Only runs submitted before this date or time.") Optional<String> until,
      @Description("Only runs that had not ended before this date or time.")
          Optional<String> activeFrom,
      @Description("Only the runs that count towards this backfill.") Optional<Long> backfill,
      @Description(PageQuery.AFTER) Optional<String> after,
      @Description(PageQuery.LIMIT) Optional<Integer> limit) {}

  record RunNames(List<RunFlow> flows, List<String> users) {}

  record RunFlow(String project, String flow) {}

  void addTo(Routes routes) {
    routes
        .add("GET /runs", "listRuns", "The runs that the caller may read, newest first.")
        .taking(RunFilter.class)
        .lists(RunJson.class, this::list);
    routes
        .add(
            "GET /run-names",
            "getRunNames",
            "The flows and the users of the runs that the caller may read.")
        .answers(
            RunNames.class,
            (invocation, none) -> {
              RunSearchService.Names names = search.names(invocation.caller());
              return new RunNames(
                  names.flows().stream()
                      .map(flow -> new RunFlow(flow.project(), flow.flow()))
                      .toList(),
                  names.users());
            });
  }

  private Page<RunJson> list(Invocation invocation, RunFilter filter) {
    PageQuery page = new PageQuery(filter.after(), filter.limit());
    RunQuery.Period period =
        new RunQuery.Period(
            time("from", filter.from()),
            time("until", filter.until()),
            time("activeFrom", filter.activeFrom()));
    RunQuery query =
        new RunQuery(
            null,
            filter.flow().map(Set::of).orElse(Set.of()),
            Set.copyOf(filter.status().orElse(List.of())),
            filter.user().map(Set::of).orElse(Set.of()),
            page.afterId(Long.MAX_VALUE),
            period,
            filter.backfill().orElse(-1L));
    List<RunService.ListedRun> found =
        filter.isLoose().orElse(false)
            ? search.list(invocation.caller(), filter.project(), query, page.size() + 1)
            : runs.list(invocation.caller(), filter.project(), query, 0, page.size() + 1);
    return page.of(found.stream().map(mapper::toJson).toList(), RunJson::id);
  }

  private static long time(String field, Optional<String> text) {
    return text.map(given -> Times.parse(field, given, ZoneOffset.UTC)).orElse(-1L);
  }
}
