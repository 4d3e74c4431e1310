package dev.headway.api.cluster;

import dev.headway.internal.worker.JobTypeSource;
import java.util.List;

/** A bundle or an alias from which a worker has job types. */
public record TypeSource(
    String name, String version, List<String> types, JobTypeSource.State state, String note) {}
