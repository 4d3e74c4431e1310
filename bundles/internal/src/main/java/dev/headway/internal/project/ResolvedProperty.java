package dev.headway.internal.project;

import dev.headway.core.project.Location;
import org.jspecify.annotations.Nullable;

/**
 * One of a job's properties, with secrets masked.
 *
 * @param written its value before substitution
 * @param value null if it cannot be resolved, in which case {@code fault} gives the reason
 */
public record ResolvedProperty(
    String key, String written, @Nullable String value, @Nullable String fault, Location origin) {}
