package dev.headway.api.cluster;

/** A pool, with its load. */
public record PoolJson(String name, int size, int waitingJobs, int runningJobs) {}
