package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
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
    @Description("The earliest logical time that it covers, unless it has none.")
        Optional<Instant> firstTime,
    @Description("The latest.") Optional<Instant> lastTime,
    @Description("The time zone of its logical times.") Optional<String> zone,
    Optional<Backfills.Choice> choice,
    Optional<Boolean> isNewestFirst,
    @Description("With secrets masked.") Optional<Map<String, String>> parameters,
    int parallel,
    @Description("How many runs the backfill will have in total.") int total,
    @Description("The number of runs that it has started, by status.") Map<String, Integer> runs) {}
