package dev.headway.core.scheduling;

import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** The tasks that wait for a slot. Only the JobTracker's thread calls it, so it must not block. */
@ConsumerType
public interface TaskQueue {
  void add(WaitingTask task);

  /** Does nothing if the task is not in the queue. */
  void remove(WaitingTask task);

  /** Removes and returns the task that should have the slot, if any fits it. */
  Optional<WaitingTask> take(FreeSlot slot);

  /** An attempt at the task holds a slot: one that was just taken, or one from before a restart. */
  default void started(WaitingTask task) {}

  /** The attempt no longer holds its slot. */
  default void ended(WaitingTask task) {}

  /** The order in which workers are offered a task. After each has had one, it is asked again. */
  default List<FreeSlot> rank(List<FreeSlot> slots) {
    return slots;
  }

  /**
   * If the queue itself keeps a task from the workers that could take it, the sentence that says
   * why.
   */
  default Optional<String> obstacle(WaitingTask task, List<FreeSlot> workers) {
    return Optional.empty();
  }
}
