package dev.headway.api.user;

import dev.headway.api.json.Description;
import java.util.Optional;

/** How to delete a user. */
public record UserDeletion(
    @Description("Who takes over the user's schedules and backfills. Default: they are paused.")
        Optional<String> handOverTo) {}
