package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.run.RunJson;
import dev.headway.application.RunService;
import dev.headway.application.history.DurationStatistics;
import dev.headway.application.history.JobHistory;
import dev.headway.core.run.Status;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunQuery;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Routes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The route for the grid, which shows the status of each job of a flow in each of its runs. */
record GridRoutes(RunService runs, RunMapper mapper, DurationStatistics statistics) {
  private static final int MAX_RUNS = 40;
  private static final int MAX_ROWS = 300;

  /** Each run is read in full, so the grid of a large flow has fewer runs. */
  private static final int MAX_JOBS_READ = 50_000;

  record GridQuery(
      @Description("Only the jobs whose nested ids hold this, in any case.")
          Optional<String> search,
      @Description("The value of 'next' in the previous reply.") Optional<Long> after) {}

  record Grid(
      @Description("Newest first: up to 40.") List<RunJson> runs,
      @Description("Up to 300, in the order in which they can run.") List<GridRow> rows,
      @Description("How many rows there would be with no limit.") int rowCount,
      @Description("Of the working time of the whole, successful runs among the newest 30.")
          Optional<TrendJson> trend,
      @Description("Pass it as 'after' to get the older runs.") Optional<Long> next) {}

  record GridRow(
      @Description("Its nested id.") String job,
      @Description("One cell for each run that has the job.") List<GridCell> cells,
      @Description("Of the runs that have ended, if it succeeded in one.")
          Optional<TrendJson> trend) {}

  record GridCell(
      long run,
      Status status,
      int attempt,
      @Description("The job's duration, once it has ended.") Optional<Long> millis) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /projects/{project}/flows/{flow}/grid",
            "getGrid",
            "The status of each job of a flow in each of its runs. Needs READ.")
        .taking(GridQuery.class)
        .answers(Grid.class, this::grid);
  }

  private Grid grid(Invocation invocation, GridQuery query) {
    List<RunService.ListedRun> listed =
        runs.list(
            invocation.caller(),
            Optional.of(invocation.project()),
            new RunQuery(
                null,
                invocation.text("flow"),
                Set.of(),
                null,
                query.after().orElse(Long.MAX_VALUE)),
            0,
            MAX_RUNS + 1);
    String search = query.search().orElse("").toLowerCase(Locale.ROOT);
    Map<String, List<GridCell>> rows = new LinkedHashMap<>();
    List<RunJson> shown = new ArrayList<>();
    int jobsRead = 0;
    while (shown.size() < Math.min(listed.size(), MAX_RUNS) && jobsRead < MAX_JOBS_READ) {
      RunService.ListedRun run = listed.get(shown.size());
      List<NodeView> jobs =
          inOrder(runs.get(invocation.caller(), run.run().id()).view().flow()).toList();
      jobs.stream()
          .filter(job -> job.nestedId().toLowerCase(Locale.ROOT).contains(search))
          .forEach(
              job ->
                  rows.computeIfAbsent(job.nestedId(), any -> new ArrayList<>())
                      .add(cell(run.run().id(), job)));
      jobsRead += jobs.size();
      shown.add(mapper.toJson(run));
    }
    List<RunHistory.EndedRun> ended =
        listed.stream()
            .limit(shown.size())
            .map(RunService.ListedRun::run)
            .filter(run -> run.status().isFinal())
            .map(run -> new RunHistory.EndedRun(run.id(), run.status(), run.endTime()))
            .toList();
    Map<String, JobHistory> histories = statistics.jobsOf(ended);
    return new Grid(
        shown,
        rows.entrySet().stream()
            .limit(MAX_ROWS)
            .map(
                row ->
                    new GridRow(
                        row.getKey(),
                        row.getValue(),
                        Optional.ofNullable(histories.get(row.getKey())).flatMap(TrendJson::of)))
            .toList(),
        rows.size(),
        statistics.ofRuns(ended).map(TrendJson::of),
        shown.size() < listed.size()
            ? Optional.of(shown.get(shown.size() - 1).id())
            : Optional.empty());
  }

  private static GridCell cell(long runId, NodeView job) {
    return new GridCell(
        runId,
        job.status(),
        job.attempt(),
        job.startTime() < 0 || job.endTime() < 0
            ? Optional.empty()
            : Optional.of(job.endTime() - job.startTime()));
  }

  /** Returns the jobs in topological order, each after its parents. */
  private static Stream<NodeView> inOrder(NodeView flow) {
    return flow.nodesInOrder().stream()
        .flatMap(node -> node.flowId() == null ? Stream.of(node) : inOrder(node));
  }
}
