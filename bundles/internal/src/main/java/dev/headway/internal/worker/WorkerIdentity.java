package dev.headway.internal.worker;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;

/**
 * Identifies the sender of a heartbeat.
 *
 * @param id stays the same for as long as the worker's directory does
 * @param incarnation increases at each start of the worker
 * @param boot changes when the machine restarts, which can lose a claim file that was never synced
 * @param locationId identifies the worker's folder and the boot. Two processes with the same value
 *     cannot run at once
 * @param isUnconfirmed whether that location is new, so that the folder may be a copy. The worker
 *     then reports nothing and changes nothing until it receives {@link Action.Confirmed}
 */
public record WorkerIdentity(
    String id,
    String host,
    long incarnation,
    String boot,
    @SerializedName("place") String locationId,
    boolean isUnconfirmed) {

  public WorkerIdentity {
    // Servers are upgraded before workers, and a worker of release 0.1.0 does not send this member.
    locationId = requireNonNullElse(locationId, boot);
  }

  public WorkerIdentity confirmed() {
    return new WorkerIdentity(id, host, incarnation, boot, locationId, false);
  }
}
