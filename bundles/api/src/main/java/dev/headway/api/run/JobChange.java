package dev.headway.api.run;

import dev.headway.api.json.Description;
import dev.headway.core.run.Status;
import java.util.Optional;

/** The event that is sent when a job's status changes. */
public record JobChange(
    long run,
    @Description("Its nested id.") String job,
    Status status,
    int attempt,
    Optional<String> reason) {}
