package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.Page;
import dev.headway.api.json.UnsetValues;
import dev.headway.api.project.FlowEntry;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.application.FlowDirectory;
import dev.headway.application.RunService;
import dev.headway.application.ScheduleService;
import dev.headway.application.history.DurationStatistics;
import dev.headway.auth.access.Caller;
import dev.headway.core.run.Status;
import dev.headway.core.user.Right;
import dev.headway.internal.history.FlowKey;
import dev.headway.internal.run.RunQuery;
import dev.headway.internal.run.RunSummary;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The list of the flows of all projects, and the caller's favourites among them. */
record DirectoryRoutes(
    FlowDirectory directory,
    RunService runs,
    ScheduleService schedules,
    DurationStatistics statistics) {
  private static final int RECENT_RUNS = 20;
  private static final String FAVOURITE = "/projects/{project}/flows/{flow}/favourite";

  enum FlowKind {
    FAVOURITE,
    FAILING,
    RUNNING,
    PAUSED,
    UNSCHEDULED
  }

  record FlowFilter(
      Optional<String> project,
      Optional<String> flow,
      @Description(
              "Words that must all be in the project's name, the flow's name or its description, in any case.")
          Optional<String> search,
      @Description(
              "A flow is FAILING if its last ended run did not succeed, and PAUSED if one of its schedules is.")
          Optional<FlowKind> only,
      @Description(PageQuery.AFTER) Optional<String> after,
      @Description(PageQuery.LIMIT) Optional<Integer> limit) {}

  record ListedFlow(
      String project,
      String flow,
      Optional<String> description,
      @Description(FlowEntry.LOCK) Optional<String> lock,
      boolean isFavourite,
      @Description("Whether the caller has the right EXECUTE.") boolean mayRun,
      List<ScheduleJson> schedules,
      @Description("Of the working time of its successful runs.") Optional<TrendJson> trend,
      @Description("The last twenty, newest first.") List<RecentRun> runs) {}

  record RecentRun(
      long id,
      Status status,
      Optional<String> reason,
      Instant submitTime,
      Instant logicalTime,
      String zone,
      @Description("Its working time, once it has ended.") Optional<Long> workMillis) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /flows",
            "listAllFlows",
            "The flows that the caller may read: the favourites first, and then by name.")
        .taking(FlowFilter.class)
        .lists(ListedFlow.class, (invocation, filter) -> list(invocation.caller(), filter));
    routes
        .add(
            "PUT " + FAVOURITE,
            "addFavourite",
            "Makes a flow one of the caller's favourites. Needs READ.")
        .does((invocation, none) -> setFavourite(invocation, true));
    routes
        .add(
            "DELETE " + FAVOURITE,
            "removeFavourite",
            "Takes a flow off the caller's favourites. Needs READ.")
        .does((invocation, none) -> setFavourite(invocation, false));
  }

  private void setFavourite(Invocation invocation, boolean isFavourite) {
    directory.setFavourite(
        invocation.caller(), invocation.project(), invocation.text("flow"), isFavourite);
  }

  private Page<ListedFlow> list(Caller caller, FlowFilter filter) {
    Map<FlowKey, List<ScheduleService.ScheduleDetails>> byFlow =
        schedules.list(caller, filter.project()).stream()
            .collect(
                Collectors.groupingBy(
                    details ->
                        new FlowKey(details.schedule().projectId(), details.schedule().flow())));
    Predicate<FlowDirectory.Entry> isWanted =
        filter.only().map(kind -> isOfKind(kind, byFlow)).orElse(any -> true);
    Page<FlowDirectory.Entry> page =
        new PageQuery(filter.after(), filter.limit())
            .byName(
                directory
                    .list(caller, filter.project(), filter.search().orElse(""))
                    .filter(flow -> filter.flow().map(flow.flow()::equals).orElse(true))
                    .filter(isWanted),
                flow ->
                    (flow.isFavourite() ? "0" : "1") + flow.flow() + " " + flow.project().name());
    return new Page<>(
        page.items().stream()
            .map(flow -> toJson(caller, flow, byFlow.getOrDefault(flow.key(), List.of())))
            .toList(),
        page.next());
  }

  private Predicate<FlowDirectory.Entry> isOfKind(
      FlowKind kind, Map<FlowKey, List<ScheduleService.ScheduleDetails>> byFlow) {
    return switch (kind) {
      case FAVOURITE -> FlowDirectory.Entry::isFavourite;
      case FAILING -> directory::isFailing;
      case RUNNING -> directory::hasUnfinishedRun;
      case PAUSED ->
          flow ->
              byFlow.getOrDefault(flow.key(), List.of()).stream()
                  .anyMatch(details -> details.schedule().pause() != null);
      case UNSCHEDULED -> flow -> !byFlow.containsKey(flow.key());
    };
  }

  private ListedFlow toJson(
      Caller caller, FlowDirectory.Entry flow, List<ScheduleService.ScheduleDetails> ofFlow) {
    return new ListedFlow(
        flow.project().name(),
        flow.flow(),
        flow.description(),
        flow.lock(),
        flow.isFavourite(),
        flow.project().rules().allow(caller.user(), Right.EXECUTE),
        ofFlow.stream().map(ScheduleRoutes::toJson).toList(),
        statistics.ofFlow(flow.key()).map(TrendJson::of),
        runs
            .list(
                caller,
                Optional.of(flow.project().name()),
                RunQuery.ofFlow(flow.project().id(), flow.flow()),
                0,
                RECENT_RUNS)
            .stream()
            .map(listed -> toJson(listed.run()))
            .toList());
  }

  private RecentRun toJson(RunSummary run) {
    return new RecentRun(
        run.id(),
        run.status(),
        Optional.ofNullable(run.reason()),
        Instant.ofEpochMilli(run.submitTime()),
        Instant.ofEpochMilli(run.occasion().logicalTime()),
        run.occasion().zone(),
        UnsetValues.id(run.endTime()).map(any -> statistics.workTime(run).millis()));
  }
}
