package dev.headway.api.overview;

import dev.headway.api.json.Description;
import java.time.Instant;

/** A receiver that a project's notices have not reached since the last one that arrived. */
public record FailingChannel(
    String project,
    @Description("A host, or a channel.") String receiver,
    @Description("How many tries have failed in a row.") int failedTries,
    @Description("How many notices were given up.") int droppedNotices,
    Instant lastTime,
    String lastError) {}
