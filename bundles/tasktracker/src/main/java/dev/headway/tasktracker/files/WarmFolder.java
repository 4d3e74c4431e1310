package dev.headway.tasktracker.files;

import java.nio.file.Path;

/**
 * The folder for an attempt's warm processes.
 *
 * @param base the folder above it that exists already. Jobs can put links anywhere below that one
 */
public record WarmFolder(Path base, Path path) {}
