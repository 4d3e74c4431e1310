package dev.headway.internal.run;

import dev.headway.core.run.Status;
import dev.headway.core.task.PlanSummary;
import dev.headway.internal.worker.AttemptDetails;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan with its tasks.
 *
 * @param jobAttempt the attempt of the job, or of its task, that created the plan
 */
public record PlanView(int jobAttempt, PlanSummary summary, List<TaskView> tasks) {
  /**
   * A task, with its attempts from the oldest.
   *
   * @param id within its job, from 1
   * @param index within its stage, from 0
   */
  public record TaskView(
      int id, String stage, int index, String label, Status status, List<AttemptView> attempts) {}

  /** One try at a task. */
  public record AttemptView(
      int number,
      String worker,
      Status status,
      @Nullable String reason,
      long startTime,
      long endTime,
      AttemptDetails details) {}
}
