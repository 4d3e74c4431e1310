package dev.headway.api.user;

import java.util.List;

/** All the schedules and backfills that run as one user. */
public record OwnedWorkList(List<OwnedWork> items) {}
