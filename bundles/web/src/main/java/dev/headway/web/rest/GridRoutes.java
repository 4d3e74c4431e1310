package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.run.RunJson;
import dev.headway.application.RunService;
import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunQuery;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Routes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The route for the grid, which shows the status of each job of a flow in each of its runs. */
record GridRoutes(RunService runs) {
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
      @Description("Pass it as 'after' to get the older runs.") Optional<Long> next) {}

  record GridRow(
      @Description("Its nested id.") String job,
      @Description("One cell for each run that has the job.") List<GridCell> cells) {}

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
      shown.add(RunMapper.toJson(run));
    }
    return new Grid(
        shown,
        rows.entrySet().stream()
            .limit(MAX_ROWS)
            .map(row -> new GridRow(row.getKey(), row.getValue()))
            .toList(),
        rows.size(),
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
    Map<String, List<NodeView>> children = new HashMap<>();
    Map<String, Integer> unseenParents = new HashMap<>();
    List<NodeView> ordered = new ArrayList<>();
    for (NodeView node : flow.nodes()) {
      unseenParents.put(node.id(), node.parents().size());
      node.parents()
          .forEach(parent -> children.computeIfAbsent(parent, any -> new ArrayList<>()).add(node));
      if (node.parents().isEmpty()) {
        ordered.add(node);
      }
    }
    for (int next = 0; next < ordered.size(); next++) {
      for (NodeView child : children.getOrDefault(ordered.get(next).id(), List.of())) {
        if (unseenParents.merge(child.id(), -1, Integer::sum) == 0) {
          ordered.add(child);
        }
      }
    }
    return ordered.stream()
        .flatMap(node -> node.flowId() == null ? Stream.of(node) : inOrder(node));
  }
}
