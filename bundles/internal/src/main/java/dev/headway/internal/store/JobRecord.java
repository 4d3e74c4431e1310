package dev.headway.internal.store;

import dev.headway.core.run.Status;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job or an embedded flow within a run. A job that is still READY has no record, so storing a new
 * run costs the same whatever its size.
 *
 * @param job its position in the run's graph
 * @param dueTime when it was queued, or when its retry may start; for the top flow, when the run
 *     last began or was retried
 * @param carriesFailure whether it failed, or did not run because another job failed
 * @param wasLost whether it failed because its attempt was lost
 * @param freeAttempts how many of its attempts do not count against its retries
 */
public record JobRecord(
    long runId,
    int job,
    String nestedId,
    Status status,
    int attempt,
    long startTime,
    long endTime,
    long updateTime,
    long dueTime,
    boolean carriesFailure,
    boolean wasLost,
    int freeAttempts,
    @Nullable String reason,
    Map<String, String> outputs) {}
