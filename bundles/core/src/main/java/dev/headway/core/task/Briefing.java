package dev.headway.core.task;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has happened since an attempt's last briefing.
 *
 * @param stamp higher for each, also across restarts of the JobTracker
 * @param mayCommit no other attempt at its task may, unless this one fails
 * @param plans those of its own that have changed
 */
public record Briefing(long stamp, boolean mayCommit, List<Input> inputs, List<PlanSummary> plans) {
  /**
   * A task of the feeding stage has ended. A later one for the same index replaces it.
   *
   * @param folder within the plan's; null if the task has failed, and that is tolerated
   * @param isLocal whether the folder is on the same worker
   * @param url otherwise where it is served, if anywhere
   */
  public record Input(int index, @Nullable String folder, boolean isLocal, @Nullable String url) {}
}
