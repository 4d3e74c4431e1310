package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import dev.headway.core.run.Status;
import dev.headway.internal.trigger.Tick;
import java.time.Instant;
import java.util.Optional;

/** One due time of a schedule, and its outcome. */
public record TickJson(
    Instant time,
    Tick.State state,
    Optional<Long> run,
    @Description("The status of that run, or of its last flow-level retry.")
        Optional<Status> runStatus,
    @Description("What it waits for, or why it started no run.") Optional<String> reason,
    @Description("Whether it had been missed.") boolean isLate,
    @Description(
            "Whether the tick is shown as late: it stopped waiting, was refused, or got no run under the policy ALL, and no other run has completed its interval.")
        boolean isOverdue) {}
