package dev.headway.web.rest;

import dev.headway.api.json.Page;
import dev.headway.api.run.PlanJson;
import dev.headway.api.run.TaskAttemptJson;
import dev.headway.api.run.TaskJson;
import dev.headway.application.RunService;
import dev.headway.core.task.Plan;
import dev.headway.internal.run.PlanView;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The plans of jobs, and their tasks. */
record TaskRoutes(RunService runs) {

  record ParcelJson(String hash) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /runs/{run}/jobs/{job}/plans",
            "listPlans",
            "How a job has been planned into tasks, oldest first: one for each MapReduce job or fan-out. Needs READ.")
        .taking(PageQuery.class)
        .lists(
            PlanJson.class,
            (invocation, page) -> {
              List<PlanView> plans = plans(invocation);
              Page<Integer> positions =
                  page.of(
                      IntStream.range(0, plans.size())
                          .filter(position -> position > page.afterId(-1))
                          .boxed()
                          .toList(),
                      position -> position);
              return new Page<>(
                  positions.items().stream().map(plans::get).map(PlanJson::of).toList(),
                  positions.next());
            });
    routes
        .add(
            "GET /runs/{run}/jobs/{job}/tasks",
            "listTasks",
            "The tasks of a job's plans, with their attempts. Needs READ.")
        .taking(PageQuery.class)
        .lists(
            TaskJson.class,
            (invocation, page) ->
                page.of(
                    tasks(plans(invocation), page.afterId(0)).limit(page.size() + 1L).toList(),
                    TaskJson::id));

    routes
        .add(
            "POST /projects/{project}/parcels",
            "sendParcel",
            "Stores a plan with its files for a day. A job runs it if its headway.plan is the hash. Needs WRITE.")
        .createsFromZip(
            ParcelJson.class,
            (invocation, none) ->
                new ParcelJson(
                    runs.storeParcel(
                        invocation.caller(),
                        invocation.project(),
                        () -> invocation.exchange().file(Plan.LARGEST_PARCEL, Plan.PARCEL_LIMIT))));
  }

  private List<PlanView> plans(Invocation invocation) {
    return runs.plans(invocation.caller(), invocation.run(), invocation.text("job"));
  }

  private static Stream<TaskJson> tasks(List<PlanView> plans, long after) {
    return IntStream.range(0, plans.size())
        .boxed()
        .flatMap(
            position ->
                plans.get(position).tasks().stream()
                    .filter(task -> task.id() > after)
                    .map(
                        task ->
                            new TaskJson(
                                task.id(),
                                position,
                                task.stage(),
                                task.index(),
                                task.label(),
                                task.status(),
                                task.attempts().stream().map(TaskAttemptJson::of).toList())));
  }
}
