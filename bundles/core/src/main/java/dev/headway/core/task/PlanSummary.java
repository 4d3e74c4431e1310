package dev.headway.core.task;

import dev.headway.core.run.Status;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The current state of a plan.
 *
 * @param number the plan's position among the plans of the attempt that submitted it, from 1
 * @param name the plan's name
 * @param status the plan's status
 * @param reason the explanation of the status, if there is one
 * @param startTime when the plan started, in epoch milliseconds
 * @param endTime when the plan ended, in epoch milliseconds, if its status is final
 * @param stages the progress of each stage
 * @param failures the first few attempts that failed
 * @param counters the sums of the tasks' counters, by group and then by name
 * @param outputs once the plan has succeeded, a JSON array for each output key, with the values
 *     that the tasks of the last stage produced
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
  /**
   * The progress of one stage.
   *
   * @param name the stage's name
   * @param tasks the total number of its tasks
   * @param running how many of them are running
   * @param succeeded how many have succeeded
   * @param failed how many have failed
   * @param percent the stage's progress, from 0 to 100
   */
  public record Progress(
      String name, int tasks, int running, int succeeded, int failed, int percent) {}

  /**
   * A failed attempt of one of the plan's tasks.
   *
   * @param stage the name of the task's stage
   * @param index the task's position in the stage, from 0
   * @param attempt the attempt's number, from 0
   * @param reason why the attempt failed
   */
  public record Failure(String stage, int index, int attempt, String reason) {}

  /** Creates the summary of a plan that was rejected before it reached the JobTracker. */
  public static PlanSummary refused(int number, String reason, long now) {
    return new PlanSummary(
        number, "", Status.FAILED, reason, now, now, List.of(), List.of(), Map.of(), Map.of());
  }
}
