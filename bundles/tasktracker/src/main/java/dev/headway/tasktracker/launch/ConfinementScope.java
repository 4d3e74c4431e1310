package dev.headway.tasktracker.launch;

/**
 * The confinement of one attempt.
 *
 * @param project the project, as a launch action identifies it. Jobs of the same project are not
 *     isolated from each other
 */
public record ConfinementScope(String project, FileAccess access) {}
