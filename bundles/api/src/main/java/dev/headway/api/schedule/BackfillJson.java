package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import dev.headway.internal.trigger.Backfill;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** How far a backfill has come. */
public record BackfillJson(
    long id,
    String project,
    String flow,
    String user,
    Backfill.State state,
    @Description("Why it starts no more at present.") Optional<String> reason,
    Instant createTime,
    int parallel,
    @Description("How many runs it is to have.") int total,
    @Description("How many of those that it has started stand at each status.")
        Map<String, Integer> runs) {}
