package dev.headway.api.user;

import dev.headway.api.json.Description;
import java.util.Optional;

/** A request to transfer a user's schedules and backfills to another user. */
public record HandOver(
    @Description("The new owner, who must have the rights that the schedules and backfills need.")
        String to,
    @Description("Transfers only the schedules and backfills of this project.")
        Optional<String> project) {}
