package dev.headway.api.connection;

import dev.headway.api.json.Description;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A connection, without its password. */
public record ConnectionJson(
    String name,
    @Description(
            "With its secrets masked. Absent if the connection was encrypted with another key, and must be set again.")
        Optional<String> url,
    Optional<String> user,
    boolean hasPassword,
    Optional<String> driver,
    @Description("The projects that may use it, among those that the caller may read.")
        List<String> projects,
    String setBy,
    Instant setTime,
    @Description("Where the latest versions of those projects name it. A list omits this.")
        Optional<List<ConnectionUser>> usedBy) {
  /** A place that names a connection. */
  public record ConnectionUser(
      String project,
      @Description("Absent for a key that jobs inherit.") Optional<String> job,
      @Description("A file and a line.") String location) {}
}
