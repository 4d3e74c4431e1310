package dev.headway.api.project;

import java.util.Optional;

/** The lock to put on a flow. */
public record FlowLock(Optional<String> message) {}
