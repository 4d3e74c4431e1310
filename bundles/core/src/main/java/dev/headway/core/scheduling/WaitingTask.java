package dev.headway.core.scheduling;

import dev.headway.core.worker.TaskId;

/**
 * A task that could start now.
 *
 * @param priority that of its run; the higher goes first
 */
public record WaitingTask(TaskId id, String queue, long projectId, int priority, Needs needs) {}
