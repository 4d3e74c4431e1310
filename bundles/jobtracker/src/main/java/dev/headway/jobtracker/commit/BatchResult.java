package dev.headway.jobtracker.commit;

import dev.headway.internal.run.RunEvent;
import dev.headway.internal.store.RunChanges;
import java.util.List;

/** The result of a batch of events: what to store, and what to send once it is stored. */
public record BatchResult(
    RunChanges changes, List<Runnable> replies, List<RunEvent> events, List<QueueWait> queueWaits) {
  /** How long a job that has just been given a slot had waited for it. */
  public record QueueWait(String queue, long millis) {}
}
