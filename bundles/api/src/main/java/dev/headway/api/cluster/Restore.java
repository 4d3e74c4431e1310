package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Says whether the server is held after a restore, and lists the work that is in doubt. */
public record Restore(
    @Description("While the server is held, no job starts and no schedule ticks.") boolean isHeld,
    @Description("The latest time that the backup records.") Optional<Instant> backupTime,
    @Description("The work that would start, although it may already have run since the backup.")
        List<Doubt> items) {}
