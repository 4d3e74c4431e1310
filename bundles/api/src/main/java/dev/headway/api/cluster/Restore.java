package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Whether the server is held after a restore. */
public record Restore(
    @Description("While it is, no job starts and no schedule ticks.") boolean isHeld,
    @Description("The last time of which the backup knows.") Optional<Instant> backupTime,
    @Description("What would start, though it may have run since then.") List<Doubt> items) {}
