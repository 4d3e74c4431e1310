package dev.headway.internal.store;

import java.util.List;

/** A run as the store holds it. */
public record StoredRun(RunRecord run, List<JobRecord> jobs, List<AttemptRecord> attempts) {}
