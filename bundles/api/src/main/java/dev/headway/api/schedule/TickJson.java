package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import dev.headway.internal.trigger.Tick;
import java.time.Instant;
import java.util.Optional;

/** One due time of a schedule, and what came of it. */
public record TickJson(
    Instant time,
    Tick.State state,
    Optional<Long> run,
    @Description("What it waits for, or why it started no run.") Optional<String> reason,
    @Description("Whether it had been missed.") boolean isLate,
    @Description(
            "Whether it shows as late: it gave up waiting, was refused, or got no run under the policy ALL, and no other run has made up for it.")
        boolean isOverdue) {}
