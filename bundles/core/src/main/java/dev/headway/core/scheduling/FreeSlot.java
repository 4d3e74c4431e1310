package dev.headway.core.scheduling;

import dev.headway.core.worker.Resources;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A worker's capacity for one more attempt, as the JobTracker offers it to a {@link TaskQueue}.
 * Headway implements this interface.
 */
@ProviderType
public interface FreeSlot {
  /** Returns the worker's id. */
  String worker();

  /** Returns the resources that the worker last reported. */
  Resources resources();

  /**
   * Returns the number of free slots on the worker, including this one. It is 0 if the worker can
   * take only jobs of instant types, which need no slot.
   */
  int freeSlots();

  /**
   * Returns when the worker was last given an attempt, in epoch milliseconds, or 0 if it has not
   * been given one.
   */
  long lastLaunchTime();

  /**
   * Returns whether the worker can run a task with these needs now. The limits of pools and queues
   * are not checked here: the scheduler must enforce them.
   */
  boolean fits(Needs needs);

  /**
   * Returns whether the only reason why the worker cannot run such a task is the memory that its
   * running attempts have reserved. A scheduler should sometimes wait for that memory to be freed,
   * or small tasks can starve a large one.
   */
  boolean lacksMemoryFor(Needs needs);
}
