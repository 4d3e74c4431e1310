package dev.headway.api.run;

/** A failed attempt at one of a plan's tasks. */
public record FailureJson(String stage, int index, int attempt, String reason) {}
