package dev.headway.web.rest;

import dev.headway.core.run.Status;
import dev.headway.core.task.Plan;
import dev.headway.core.task.PlanSummary;
import dev.headway.core.task.PlanView;
import dev.headway.web.action.Runs;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Page;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The plans of jobs, and their tasks. */
record TaskRoutes(Runs runs) {
  record PlanJson(
      String name,
      @About("The attempt that made it.") int attempt,
      Status status,
      Optional<String> reason,
      Instant startTime,
      Optional<Instant> endTime,
      List<StageJson> stages,
      @About("The first 20 failed attempts.") List<FailureJson> failures,
      @About("Those of its tasks, summed.") Map<String, Map<String, Long>> counters) {
    static PlanJson of(PlanView view) {
      PlanSummary plan = view.summary();
      return new PlanJson(
          plan.name(),
          view.jobAttempt(),
          plan.status(),
          Optional.ofNullable(plan.reason()),
          Instant.ofEpochMilli(plan.startTime()),
          Unset.time(plan.endTime()),
          plan.stages().stream()
              .map(
                  stage ->
                      new StageJson(
                          stage.name(),
                          stage.tasks(),
                          stage.running(),
                          stage.succeeded(),
                          stage.failed(),
                          stage.percent()))
              .toList(),
          plan.failures().stream()
              .map(
                  failure ->
                      new FailureJson(
                          failure.stage(), failure.index(), failure.attempt(), failure.reason()))
              .toList(),
          plan.counters());
    }
  }

  record StageJson(String name, int tasks, int running, int succeeded, int failed, int percent) {}

  record FailureJson(String stage, int index, int attempt, String reason) {}

  record TaskJson(
      @About("Within its job, from 1.") int id,
      @About("The position of its plan among the job's, from 0.") int plan,
      String stage,
      @About("Within its stage, from 0.") int index,
      String label,
      Status status,
      @About("None if it succeeded in an earlier plan.") List<TaskAttemptJson> attempts) {}

  record TaskAttemptJson(
      int attempt,
      String worker,
      Status status,
      Optional<String> reason,
      Instant startTime,
      Optional<Instant> endTime,
      RunJson.Details details) {
    static TaskAttemptJson of(PlanView.AttemptView attempt) {
      return new TaskAttemptJson(
          attempt.number(),
          attempt.worker(),
          attempt.status(),
          Optional.ofNullable(attempt.reason()),
          Instant.ofEpochMilli(attempt.startTime()),
          Unset.time(attempt.endTime()),
          RunJson.Details.of(attempt.details()));
    }
  }

  record ParcelJson(String hash) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /runs/{run}/jobs/{job}/plans",
            "listPlans",
            "How a job has been planned into tasks, oldest first: one for each MapReduce job or fan-out. Needs READ.")
        .taking(Page.Query.class)
        .lists(
            PlanJson.class,
            (call, page) -> {
              List<PlanView> plans = plans(call);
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
        .taking(Page.Query.class)
        .lists(
            TaskJson.class,
            (call, page) ->
                page.of(
                    tasks(plans(call), page.afterId(0)).limit(page.size() + 1L).toList(),
                    TaskJson::id));

    routes
        .add(
            "POST /projects/{project}/parcels",
            "sendParcel",
            "Stores a plan with its files for a day. A job runs it if its headway.plan is the hash. Needs WRITE.")
        .createsFromZip(
            ParcelJson.class,
            (call, none) ->
                new ParcelJson(
                    runs.storeParcel(
                        call.caller(),
                        call.project(),
                        () -> call.exchange().file(Plan.LARGEST_PARCEL, Plan.PARCEL_LIMIT))));
  }

  private List<PlanView> plans(Invocation call) {
    return runs.plans(call.caller(), call.run(), call.text("job"));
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
