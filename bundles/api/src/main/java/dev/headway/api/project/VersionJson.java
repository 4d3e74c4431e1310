package dev.headway.api.project;

import java.time.Instant;

/** An uploaded version of a project. */
public record VersionJson(int version, String sha256, String uploadedBy, Instant uploadTime) {}
