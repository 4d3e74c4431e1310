package dev.headway.tasktracker.launch;

/**
 * The confinement of one attempt.
 *
 * @param project as a launch names it. Its jobs can reach each other
 */
public record Scope(String project, Access access) {}
