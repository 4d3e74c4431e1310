package dev.headway.internal.worker;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.worker.Resources;
import dev.headway.core.worker.RunKey;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A worker's complete state, as it reports it to the JobTracker.
 *
 * @param sequence counts the heartbeats of one incarnation
 * @param attempts every attempt that the worker knows and that the JobTracker has not released
 * @param heldRuns runs whose directories the worker would like to delete; sent only occasionally
 * @param directories the ids of all the runs whose directories the worker has; sent only when the
 *     set has changed
 * @param bundles the bundles of the last {@link Action.Deploy}
 */
public record Heartbeat(
    WorkerIdentity worker,
    long sequence,
    int slots,
    List<JobTypeDescription> jobTypes,
    List<JobTypeSource> jobTypeSources,
    List<AttemptReport> attempts,
    List<RunKey> heldRuns,
    @Nullable Set<Long> directories,
    Resources resources,
    Map<String, String> bundles) {
  /** Creates a heartbeat that does not report the run directories. */
  public Heartbeat(
      WorkerIdentity worker,
      long sequence,
      int slots,
      List<JobTypeDescription> jobTypes,
      List<JobTypeSource> jobTypeSources,
      List<AttemptReport> attempts,
      List<RunKey> heldRuns,
      Resources resources,
      Map<String, String> bundles) {
    this(
        worker,
        sequence,
        slots,
        jobTypes,
        jobTypeSources,
        attempts,
        heldRuns,
        null,
        resources,
        bundles);
  }
}
