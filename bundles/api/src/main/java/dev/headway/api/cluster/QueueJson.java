package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import java.util.List;
import java.util.Optional;

/** A queue, with its load. */
public record QueueJson(
    String name,
    int weight,
    Optional<Integer> cap,
    boolean isRunning,
    @Description("False if it takes anybody's runs.") boolean isRestricted,
    @Description("Only an admin of the server is shown other users.") List<String> users,
    @Description("Those that the caller may read.") List<String> projects,
    int waitingJobs,
    int runningJobs) {}
