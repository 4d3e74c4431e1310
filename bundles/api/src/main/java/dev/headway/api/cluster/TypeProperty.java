package dev.headway.api.cluster;

/** A property that a job type reads. */
public record TypeProperty(String key, String summary, boolean required) {}
