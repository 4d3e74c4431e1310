package dev.headway.internal.project;

/**
 * A file or a symbolic link of a project.
 *
 * @param checksum its CRC-32
 * @param isExecutable whether the zip marks it as a program or as a link
 */
public record ProjectFile(String path, long size, long checksum, boolean isExecutable) {}
