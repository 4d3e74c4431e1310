package dev.headway.api.user;

import dev.headway.api.json.Description;
import java.util.Optional;

/** A schedule or a backfill that runs as a user. */
public record OwnedWork(
    String project,
    String flow,
    @Description("Such as \"the schedule 'default'\" or \"backfill 3\".") String title,
    String user,
    @Description("Why it is paused, if its user is gone or has lost the right.")
        Optional<String> pause) {}
