package dev.headway.api.run;

import dev.headway.core.run.Status;

/** The event that is sent when a run's status changes. */
public record RunChange(long run, Status status) {}
