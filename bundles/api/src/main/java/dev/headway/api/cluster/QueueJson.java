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
    @Description("Whether the queue accepts runs only from listed users and projects.")
        boolean isRestricted,
    @Description(
            "The users whose runs it accepts. Only an admin of the server sees other users here.")
        List<String> users,
    @Description("The projects whose runs it accepts, among those that the caller may read.")
        List<String> projects,
    int waitingJobs,
    int runningJobs) {}
