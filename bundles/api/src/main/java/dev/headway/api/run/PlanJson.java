package dev.headway.api.run;

import dev.headway.api.json.Description;
import dev.headway.api.json.UnsetValues;
import dev.headway.core.run.Status;
import dev.headway.core.task.PlanSummary;
import dev.headway.internal.run.PlanView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The state of a plan. */
public record PlanJson(
    String name,
    @Description("The attempt of the job that created the plan.") int attempt,
    Status status,
    Optional<String> reason,
    Instant startTime,
    Optional<Instant> endTime,
    List<StageJson> stages,
    @Description("The first 20 failed attempts.") List<FailureJson> failures,
    @Description("The counters of its tasks, summed.") Map<String, Map<String, Long>> counters) {
  public static PlanJson of(PlanView view) {
    PlanSummary plan = view.summary();
    return new PlanJson(
        plan.name(),
        view.jobAttempt(),
        plan.status(),
        Optional.ofNullable(plan.reason()),
        Instant.ofEpochMilli(plan.startTime()),
        UnsetValues.time(plan.endTime()),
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
