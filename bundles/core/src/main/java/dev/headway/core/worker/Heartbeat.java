package dev.headway.core.worker;

import dev.headway.core.jobtype.JobTypeDescription;
import java.util.List;
import java.util.Map;

/**
 * A worker's state.
 *
 * @param sequence counts the heartbeats of one incarnation
 * @param attempts every attempt that the worker knows and has not been told to release
 * @param heldRuns runs whose directories the worker would like to delete; sent only now and then
 * @param bundles those of the last {@link Action.Deploy}
 */
public record Heartbeat(
    WorkerIdentity worker,
    long sequence,
    int slots,
    List<JobTypeDescription> jobTypes,
    List<JobTypeSource> jobTypeSources,
    List<AttemptReport> attempts,
    List<RunKey> heldRuns,
    Resources resources,
    Map<String, String> bundles) {}
