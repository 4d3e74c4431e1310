package dev.headway.core.project;

/**
 * One uploaded version of a project. A version never changes.
 *
 * @param projectId the project's id
 * @param projectName the project's name
 * @param version the version's number within the project
 * @param archiveHash the SHA-256 of the project's zip, in hexadecimal
 * @param uploadedBy the name of the user who uploaded the version
 * @param uploadTime when it was uploaded, in epoch milliseconds
 */
public record ProjectVersion(
    long projectId,
    String projectName,
    int version,
    String archiveHash,
    String uploadedBy,
    long uploadTime) {}
