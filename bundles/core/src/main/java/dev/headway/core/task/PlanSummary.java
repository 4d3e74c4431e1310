package dev.headway.core.task;

import dev.headway.core.run.Status;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a plan stands.
 *
 * @param number among the plans of the attempt that made it, from 1
 * @param failures the first failed attempts
 * @param counters those of its tasks, summed, by group and name
 * @param outputs once it has succeeded: for each key, a JSON array of what the last stage's tasks
 *     gave
 */
public record PlanSummary(
    int number,
    String name,
    Status status,
    @Nullable String reason,
    long startTime,
    long endTime,
    List<Progress> stages,
    List<Failure> failures,
    Map<String, Map<String, Long>> counters,
    Map<String, String> outputs) {
  /** How far a stage has come. */
  public record Progress(
      String name, int tasks, int running, int succeeded, int failed, int percent) {}

  /** An attempt that has failed. */
  public record Failure(String stage, int index, int attempt, String reason) {}

  /** For a plan that never reached the JobTracker. */
  public static PlanSummary refused(int number, String reason, long now) {
    return new PlanSummary(
        number, "", Status.FAILED, reason, now, now, List.of(), List.of(), Map.of(), Map.of());
  }
}
