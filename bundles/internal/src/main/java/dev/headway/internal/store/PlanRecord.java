package dev.headway.internal.store;

import dev.headway.core.run.Status;
import dev.headway.core.task.Plan;
import dev.headway.internal.worker.AttemptId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stored plan. It exists from the moment that the plan is accepted.
 *
 * @param owner the attempt that created it
 * @param number its number among that attempt's plans
 * @param firstTask the position in the job of its first task. The others follow, stage by stage
 * @param reusedOutputs the outputs of the tasks that already succeeded in an earlier plan, by their
 *     positions in this plan
 * @param status FAILED_FINISHING or KILLING while its tasks are being stopped and it is cleaned up
 */
public record PlanRecord(
    AttemptId owner,
    int number,
    int firstTask,
    String secret,
    Plan plan,
    Map<Integer, Map<String, String>> reusedOutputs,
    long startTime,
    Status status,
    @Nullable String reason,
    long endTime) {
  public PlanRecord with(Status next, @Nullable String newReason, long now) {
    return new PlanRecord(
        owner,
        number,
        firstTask,
        secret,
        plan,
        reusedOutputs,
        startTime,
        next,
        newReason,
        next.isFinal() ? now : -1);
  }

  /**
   * Returns the position after its last task. One position is reserved for the clean-up task, so no
   * plan is empty.
   */
  public int nextTask() {
    return firstTask + plan.stages().stream().mapToInt(stage -> stage.tasks().size()).sum() + 1;
  }
}
