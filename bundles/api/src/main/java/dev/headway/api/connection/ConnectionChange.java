package dev.headway.api.connection;

import dev.headway.api.json.Description;
import java.util.List;
import java.util.Optional;

/**
 * The parts of a connection to set. A member that is absent keeps its value, and an empty one
 * removes it.
 */
public record ConnectionChange(
    @Description("A new connection needs it.") Optional<String> url,
    Optional<String> user,
    Optional<String> password,
    @Description(
            "The absolute paths on the workers of the JDBC driver's jars or their folders, with commas between them.")
        Optional<String> driver,
    @Description("All the projects that may use it. One that does not exist is created.")
        Optional<List<String>> projects) {}
