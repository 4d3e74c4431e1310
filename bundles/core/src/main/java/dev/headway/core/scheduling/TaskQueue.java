package dev.headway.core.scheduling;

import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A scheduler's collection of the tasks that are waiting for a slot. It is called only from the
 * JobTracker's single thread, so it need not be thread-safe, and it must never block.
 */
@ConsumerType
public interface TaskQueue {
  /** Adds a task that has become ready to start. */
  void add(WaitingTask task);

  /** Removes a task that is no longer waiting. Does nothing if the task is not in the queue. */
  void remove(WaitingTask task);

  /**
   * Removes and returns the task that should get the slot. Returns empty if no task should. The
   * task's needs must satisfy {@link FreeSlot#fits}.
   */
  Optional<WaitingTask> take(FreeSlot slot);

  /**
   * Notifies the queue that an attempt of the task now occupies a slot. This is called for a task
   * that was just taken, and for one that was already running before a restart.
   */
  default void started(WaitingTask task) {}

  /** Notifies the queue that the task's attempt no longer occupies its slot. */
  default void ended(WaitingTask task) {}

  /**
   * Returns the slots in the order in which they should be passed to {@link #take}. It is called
   * again after every worker in the list has been offered one task. By default the order is
   * unchanged.
   */
  default List<FreeSlot> rank(List<FreeSlot> slots) {
    return slots;
  }

  /**
   * Explains to users why the queue is holding back a task that the given workers could run, for
   * example because its pool is full. Returns a whole sentence, or empty if the queue is not the
   * cause of the wait.
   */
  default Optional<String> obstacle(WaitingTask task, List<FreeSlot> workers) {
    return Optional.empty();
  }
}
