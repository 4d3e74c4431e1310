package dev.headway.jobtracker.task;

import com.google.gson.JsonArray;
import dev.headway.core.run.Status;
import dev.headway.core.task.Briefing;
import dev.headway.core.task.PlanSummary;
import dev.headway.internal.run.PlanView;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.StoredPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** Builds the summaries of a plan for its planning attempt, for consumer tasks and for clients. */
public final class PlanSummaries {

  private PlanSummaries() {}

  /**
   * Summarises a plan. Summing the counters visits every task, so while the plan runs only clients
   * ask for them.
   */
  public static PlanSummary of(LivePlan plan, boolean withCounters) {
    PlanRecord record = plan.record();
    return new PlanSummary(
        record.number(),
        record.plan().name(),
        record.status(),
        record.reason(),
        record.startTime(),
        record.endTime(),
        plan.stages().stream().map(LiveStage::progress).toList(),
        List.copyOf(plan.failures()),
        withCounters ? counters(plan) : Map.of(),
        record.status() == Status.SUCCEEDED ? outputs(plan) : Map.of());
  }

  public static PlanView view(StoredPlan stored) {
    LivePlan plan = new LivePlan(stored, new AtomicLong()::incrementAndGet);
    return new PlanView(
        stored.plan().owner().number(),
        of(plan, true),
        plan.tasks().stream()
            .filter(task -> !task.attempts().isEmpty() || plan.stages().contains(task.stage()))
            .map(
                task ->
                    new PlanView.TaskView(
                        task.id().task(),
                        task.stage().definition().name(),
                        task.index(),
                        task.definition().label(),
                        statusOf(task, plan),
                        task.attempts().stream().map(PlanSummaries::view).toList()))
            .toList());
  }

  private static Status statusOf(LiveTask task, LivePlan plan) {
    if (task.status() != Status.QUEUED || !plan.hasEnded()) {
      return task.status();
    }
    return task.attempts().isEmpty()
        ? Status.CANCELLED
        : task.attempts().get(task.attempts().size() - 1).status();
  }

  private static PlanView.AttemptView view(AttemptRecord attempt) {
    return new PlanView.AttemptView(
        attempt.id().number(),
        attempt.worker(),
        LiveTask.isFailure(attempt) ? Status.FAILED : attempt.status(),
        attempt.facts().reason(),
        attempt.startTime(),
        attempt.endTime(),
        attempt.details());
  }

  /** Describes the output of an ended task to a consumer task that runs on the given worker. */
  public static Briefing.Input input(LiveTask task, String reader) {
    return task.successfulAttempt()
        .map(
            attempt ->
                new Briefing.Input(
                    task.index(),
                    attempt.id().folder(),
                    attempt.worker().equals(reader),
                    attempt.facts().outputUrl()))
        .orElseGet(() -> new Briefing.Input(task.index(), null, false, null));
  }

  private static Map<String, Map<String, Long>> counters(LivePlan plan) {
    Map<String, Map<String, Long>> sums = new TreeMap<>();
    for (LiveTask task : plan.tasks()) {
      task.counters()
          .forEach(
              (group, values) ->
                  values.forEach(
                      (name, value) ->
                          sums.computeIfAbsent(group, key -> new TreeMap<>())
                              .merge(name, value, Long::sum)));
    }
    return sums;
  }

  private static Map<String, String> outputs(LivePlan plan) {
    Map<String, JsonArray> lists = new TreeMap<>();
    Map<String, String> outputs = new HashMap<>();
    for (LiveTask task : plan.last().tasks()) {
      task.outputs()
          .forEach(
              (key, value) -> {
                if (key.startsWith(Masks.TAG_PREFIX)) {
                  outputs.put(key + "." + task.index(), value);
                } else {
                  lists.computeIfAbsent(key, any -> new JsonArray()).add(value);
                }
              });
    }
    lists.forEach((key, list) -> outputs.put(key, list.toString()));
    return outputs;
  }
}
