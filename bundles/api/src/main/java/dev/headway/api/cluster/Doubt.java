package dev.headway.api.cluster;

import dev.headway.api.json.Description;

/**
 * A run, schedule or backfill that a restored server would start, although it may already have run
 * since the backup was taken.
 */
public record Doubt(
    @Description("Such as run:12, schedule:3 or backfill:1.") String id,
    String project,
    String flow,
    @Description("A sentence that describes what would run.") String work,
    @Description("Whether an admin has decided to run it again.") boolean willRerun) {}
