package dev.headway.core.task;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message from the JobTracker to a running attempt, with the changes since the previous message.
 * The worker appends it to the attempt's mailbox as a line of JSON.
 *
 * @param stamp a number that increases with each briefing, also across restarts of the JobTracker
 * @param mayCommit whether this attempt has permission to commit its output. No other attempt of
 *     the task gets that permission unless this one fails
 * @param inputs the tasks of the previous stage that have ended
 * @param plans the plans of this attempt whose state has changed
 */
public record Briefing(long stamp, boolean mayCommit, List<Input> inputs, List<PlanSummary> plans) {
  /**
   * The output of a task of the previous stage, which has ended. A later input with the same index
   * replaces an earlier one.
   *
   * @param index the position of that task in its stage
   * @param folder the task's output folder, relative to the plan's folder of outputs, or null if
   *     the task failed and the stage tolerates the failure
   * @param isLocal whether the folder is on the same worker as the attempt that receives this input
   * @param url where another worker serves the folder over HTTP, or null if it is not served
   */
  public record Input(int index, @Nullable String folder, boolean isLocal, @Nullable String url) {}
}
