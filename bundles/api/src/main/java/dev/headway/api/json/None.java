package dev.headway.api.json;

/** The body of a request or a reply that has none. */
public record None() {}
