package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.worker.Confinement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A connected worker. */
public record WorkerJson(
    String id,
    String host,
    @Description("Whether it runs inside a server, so that it cannot be removed.")
        Optional<Boolean> isBuiltIn,
    @Description("The number by which Azkaban's clients identify the worker.") int number,
    ClusterRules.Standing standing,
    @Description(
            "Why the worker gets no new runs, as a phrase that completes a sentence starting with 'It'.")
        Optional<String> note,
    @Description(
            "The mechanism that isolates its jobs from the server and from other projects. With UNAVAILABLE, it runs only trusted projects and what admins uploaded and started.")
        Confinement.Kind confinement,
    @Description("The limits of the confinement on this machine, or why there is none.")
        Optional<String> confinementNote,
    Instant lastHeard,
    int slots,
    int usedSlots,
    @Description("How many unfinished runs have their directories or attempts on the worker.")
        int runs,
    List<String> labels,
    @Description("The memory that jobs can reserve. All sizes are in bytes.") Optional<Long> memory,
    Optional<Long> freeMemory,
    Optional<Long> freeDisk,
    @Description("The machine's load, as a percentage of its processors.") int busyPercent,
    List<String> jobTypes,
    @Description("The bundles and aliases that provide its job types.") List<TypeSource> sources) {}
