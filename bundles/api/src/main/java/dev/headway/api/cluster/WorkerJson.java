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
    @Description("By which Azkaban's clients know it.") int number,
    ClusterRules.Standing standing,
    @Description("Why it gets no new runs, to follow 'It'.") Optional<String> note,
    @Description(
            "What keeps its jobs from the server and from other projects. With UNAVAILABLE, it runs only trusted projects and what admins uploaded and started.")
        Confinement.Kind confinement,
    @Description("What that does not do on its machine, or why there is none.")
        Optional<String> confinementNote,
    Instant lastHeard,
    int slots,
    int usedSlots,
    @Description("How many unfinished runs it has a part in.") int runs,
    List<String> labels,
    @Description("What jobs may ask for. Sizes are in bytes.") Optional<Long> memory,
    Optional<Long> freeMemory,
    Optional<Long> freeDisk,
    @Description("Its load, against its processors.") int busyPercent,
    List<String> jobTypes,
    @Description("The bundles and aliases that they come from.") List<TypeSource> sources) {}
