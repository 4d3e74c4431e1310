package dev.headway.internal.trigger;

import dev.headway.core.run.Occasion;
import dev.headway.internal.run.RunOptions;
import org.jspecify.annotations.Nullable;

/**
 * A request from a schedule or a backfill to start a run.
 *
 * @param tick stored in the same transaction as the run. If the run is refused, the tick is stored
 *     as skipped, with the reason
 */
public record Firing(
    long projectId,
    String flow,
    RunOptions options,
    String user,
    Occasion occasion,
    @Nullable Tick tick) {}
