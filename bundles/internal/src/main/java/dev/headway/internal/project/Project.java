package dev.headway.internal.project;

/**
 * A named series of uploads.
 *
 * @param version the latest, or 0 before the first upload
 */
public record Project(
    long id,
    String name,
    String description,
    int version,
    String modifiedBy,
    long modifiedTime,
    long createdTime,
    boolean isDeleted,
    ProjectRules rules) {}
