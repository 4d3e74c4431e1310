package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.json.Page;
import dev.headway.api.run.PlanJson;
import dev.headway.api.run.TaskAttemptJson;
import dev.headway.api.run.TaskJson;
import dev.headway.application.NameSearch;
import dev.headway.application.RunService;
import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.core.task.Plan;
import dev.headway.internal.run.PlanView;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The plans of jobs, and their tasks. */
record TaskRoutes(RunService runs) {

  record ParcelJson(String hash) {}

  record TaskFilter(
      @Description("Only the tasks that this attempt of the job planned.")
          Optional<Integer> attempt,
      Optional<List<Status>> status,
      @Description("Words that must all be in the task's stage, index and label, in any case.")
          Optional<String> search,
      @Description(PageQuery.AFTER) Optional<String> after,
      @Description(PageQuery.LIMIT) Optional<Integer> limit) {

    boolean matches(PlanView.TaskView task) {
      return status.map(wanted -> wanted.contains(task.status())).orElse(true)
          && search
              .map(
                  words ->
                      NameSearch.contains(
                          task.stage() + " " + task.index() + " " + task.label(), words))
              .orElse(true);
    }
  }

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
        .taking(TaskFilter.class)
        .lists(
            TaskJson.class,
            (invocation, filter) -> {
              PageQuery page = new PageQuery(filter.after(), filter.limit());
              long after = page.afterId(0);
              return page.of(
                  tasks(
                          plans(invocation),
                          filter.attempt(),
                          task -> task.id() > after && filter.matches(task))
                      .limit(page.size() + 1L)
                      .toList(),
                  TaskJson::id);
            });
    routes
        .add(
            "GET /runs/{run}/jobs/{job}/tasks/{task}",
            "getTask",
            "A task, with its attempts. Needs READ.")
        .answers(
            TaskJson.class,
            (invocation, none) -> {
              int id = invocation.path().count("task");
              return tasks(plans(invocation), Optional.empty(), task -> task.id() == id)
                  .findFirst()
                  .orElseThrow(
                      () -> RefusedException.notFound("The job has no task %d.".formatted(id)));
            });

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

  private static Stream<TaskJson> tasks(
      List<PlanView> plans, Optional<Integer> attempt, Predicate<PlanView.TaskView> isWanted) {
    return IntStream.range(0, plans.size())
        .filter(position -> attempt.isEmpty() || attempt.get() == plans.get(position).jobAttempt())
        .boxed()
        .flatMap(
            position ->
                plans.get(position).tasks().stream()
                    .filter(isWanted)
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
