package dev.headway.internal.run;

import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run without its nodes.
 *
 * @param retriedAs the run that its flow-level retry started, or -1
 * @param brokenSlas the rules among its options that it has broken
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
    List<Sla.Rule> brokenSlas) {}
