package dev.headway.internal.run;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.worker.Resources;
import dev.headway.internal.worker.JobTypeSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A worker as a client sees it.
 *
 * @param runs how many unfinished runs have their directories or attempts on it
 * @param note why it gets no new runs, as a phrase that follows "worker w1"
 */
public record WorkerView(
    String id,
    String host,
    int slots,
    int usedSlots,
    List<JobTypeDescription> jobTypes,
    List<JobTypeSource> jobTypeSources,
    Resources resources,
    ClusterRules.Standing standing,
    int runs,
    long lastHeard,
    @Nullable String note) {
  /** Whether the worker's slots and job types count. A decommissioned worker runs nothing. */
  public boolean isInService() {
    return standing != ClusterRules.Standing.DECOMMISSIONED;
  }

  /** A draining worker takes no new run, so only the slots that it uses count. */
  public int usableSlots() {
    return standing == ClusterRules.Standing.ACTIVE ? slots : usedSlots;
  }

  /** Derives a number from a worker's id, because Azkaban's clients identify workers by number. */
  public static int numberOf(String id) {
    return id.hashCode() & Integer.MAX_VALUE;
  }
}
