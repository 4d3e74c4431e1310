package dev.headway.internal.project;

/**
 * A file or a symbolic link of a project.
 *
 * @param checksum its CRC-32
 */
public record ProjectFile(String path, long size, long checksum) {}
