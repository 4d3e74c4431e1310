package dev.headway.internal.history;

/** Identifies a flow across the versions of its project. */
public record FlowKey(long projectId, String flow) {}
