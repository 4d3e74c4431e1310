package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import java.time.Instant;
import java.util.Optional;

/** A schedule as it stands. */
public record ScheduleJson(
    long id,
    String project,
    String flow,
    String name,
    @Description("Whom its runs are started as.") String user,
    @Description("Present while it is paused: why.") Optional<String> pause,
    Optional<Instant> nextTime,
    ScheduleSetting setting) {}
