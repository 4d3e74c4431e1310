package dev.headway.internal.connection;

import dev.headway.core.jobtype.ConnectionSettings;
import java.util.Optional;
import java.util.Set;

/**
 * A connection, with the projects that may use it.
 *
 * @param settings empty if they were encrypted with another key than the server's
 */
public record StoredConnection(
    String name,
    Optional<ConnectionSettings> settings,
    Set<Long> projectIds,
    String setBy,
    long setTime) {}
