package dev.headway.api.cluster;

import dev.headway.api.json.Description;

/** Work that a restored server would start, though it may have run since the backup. */
public record Doubt(
    @Description("Such as run:12, schedule:3 or backfill:1.") String id,
    String project,
    String flow,
    @Description("A sentence on what would run.") String work,
    @Description("Whether an admin has chosen that.") boolean willRerun) {}
