package dev.headway.api.run;

import dev.headway.core.run.Status;

/** The event that a run has a new status. */
public record RunChange(long run, Status status) {}
