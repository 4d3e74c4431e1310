package dev.headway.api.cluster;

import dev.headway.api.json.Description;

/** The size to give a pool. */
public record PoolSetting(@Description("How many of its jobs may run at once.") int size) {}
