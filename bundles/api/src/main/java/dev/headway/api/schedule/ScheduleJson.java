package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import java.time.Instant;
import java.util.Optional;

/** A schedule and its current state. */
public record ScheduleJson(
    long id,
    String project,
    String flow,
    String name,
    @Description("The user as whom its runs are started.") String user,
    @Description("The reason, if the schedule is paused.") Optional<String> pause,
    Optional<Instant> nextTime,
    @Description("Whether the flow's file sets it, so that it cannot be replaced here.")
        Optional<Boolean> isDeclared,
    ScheduleSetting setting) {}
