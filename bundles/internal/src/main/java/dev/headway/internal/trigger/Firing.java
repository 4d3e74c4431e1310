package dev.headway.internal.trigger;

import dev.headway.core.run.Occasion;
import dev.headway.internal.run.RunOptions;
import org.jspecify.annotations.Nullable;

/**
 * A run that a schedule or a backfill asks for.
 *
 * @param tick stored with the run, in one transaction; or, as skipped, with the reason that there
 *     is none
 */
public record Firing(
    long projectId,
    String flow,
    RunOptions options,
    String user,
    Occasion occasion,
    @Nullable Tick tick) {}
