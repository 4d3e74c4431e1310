package dev.headway.internal.run;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import org.jspecify.annotations.Nullable;

/**
 * A run without its nodes.
 *
 * @param retriedAs the run that its flow-level retry started, or -1
 * @param isOverdue whether it has broken an SLA
 */
public record RunSummary(
    long id,
    long projectId,
    int version,
    String flow,
    String submitUser,
    long submitTime,
    Status status,
    long startTime,
    long endTime,
    @Nullable String reason,
    RunOptions options,
    Lineage lineage,
    long retriedAs,
    Occasion occasion,
    boolean isOverdue) {}
