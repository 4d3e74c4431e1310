package dev.headway.core.scheduling;

import dev.headway.core.worker.TaskId;

/**
 * A task that is ready to start, and only needs a slot.
 *
 * @param id the task's id
 * @param queue the name of the queue that the task belongs to
 * @param projectId the id of the task's project
 * @param priority the priority of the task's run. A higher number goes first
 * @param needs the task's requirements for a slot
 */
public record WaitingTask(TaskId id, String queue, long projectId, int priority, Needs needs) {
  @Override
  public int hashCode() {
    return id.hashCode();
  }
}
