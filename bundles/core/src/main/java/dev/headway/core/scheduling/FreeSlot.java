package dev.headway.core.scheduling;

import dev.headway.core.worker.Resources;
import org.osgi.annotation.versioning.ProviderType;

/** Room for one more attempt on a worker. */
@ProviderType
public interface FreeSlot {
  /** Its id. */
  String worker();

  Resources resources();

  /** This one included, or 0 if only a job of an instant type fits. */
  int freeSlots();

  /** When the worker was last given an attempt, or 0. */
  long lastLaunchTime();

  /**
   * Whether the worker can take such a task now. Pools and queues are the scheduler's own business.
   */
  boolean fits(Needs needs);

  /**
   * Whether the worker could take such a task but for the memory that its attempts hold. A
   * scheduler that never waits for that memory lets small tasks overtake a large one for ever.
   */
  boolean lacksMemoryFor(Needs needs);
}
