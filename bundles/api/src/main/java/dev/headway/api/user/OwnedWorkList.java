package dev.headway.api.user;

import java.util.List;

/** All that runs as a user. */
public record OwnedWorkList(List<OwnedWork> items) {}
