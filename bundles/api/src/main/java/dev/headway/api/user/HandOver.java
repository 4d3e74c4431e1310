package dev.headway.api.user;

import dev.headway.api.json.Description;
import java.util.Optional;

/** To whom a user's schedules and backfills go. */
public record HandOver(
    @Description("A user who has the rights that they need.") String to,
    @Description("Only those of this project.") Optional<String> project) {}
