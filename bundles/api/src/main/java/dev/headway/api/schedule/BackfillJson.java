package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import dev.headway.internal.trigger.Backfill;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A backfill and its progress. */
public record BackfillJson(
    long id,
    String project,
    String flow,
    String user,
    Backfill.State state,
    @Description("Why the backfill is starting no more runs at present.") Optional<String> reason,
    Instant createTime,
    int parallel,
    @Description("How many runs the backfill will have in total.") int total,
    @Description("The number of runs that it has started, by status.") Map<String, Integer> runs) {}
