package dev.headway.api.cluster;

import java.util.List;

/** A job type that some worker offers. */
public record JobTypeJson(String name, String summary, List<TypeProperty> properties) {}
