package dev.headway.api.overview;

import dev.headway.api.json.Description;
import java.time.Instant;
import java.util.Optional;

/** A run or a tick that is late or waiting. */
public record Delay(
    String project,
    String flow,
    Optional<Long> run,
    @Description("When the run was submitted, or the tick was due.") Instant time,
    String reason) {}
