package dev.headway.internal.worker;

import static java.util.Objects.requireNonNullElse;

/**
 * Who sends a heartbeat.
 *
 * @param id stays the same for as long as the worker's directory does
 * @param incarnation higher at each start of the worker
 * @param boot changes when the machine restarts, which can undo a claim that was never synced
 * @param place names the folder and the boot. Two processes with one place cannot run at once
 * @param isUnconfirmed whether the place is new, so that the folder may be a copy. The worker then
 *     reports nothing and touches nothing until it is {@link Action.Confirmed}
 */
public record WorkerIdentity(
    String id, String host, long incarnation, String boot, String place, boolean isUnconfirmed) {

  public WorkerIdentity {
    // Servers are upgraded before workers, and a worker of release 0.1.0 sends none.
    place = requireNonNullElse(place, boot);
  }

  public WorkerIdentity confirmed() {
    return new WorkerIdentity(id, host, incarnation, boot, place, false);
  }
}
