package dev.headway.core.run;

import org.jspecify.annotations.Nullable;

/**
 * A run without its nodes.
 *
 * @param retriedAs the run that its flow-level retry started, or -1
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
    Occasion occasion) {}
