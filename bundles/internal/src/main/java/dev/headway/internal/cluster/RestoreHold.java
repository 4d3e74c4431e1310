package dev.headway.internal.cluster;

import java.util.Set;

/**
 * Records that the store was restored from a backup. No work starts until an admin ends the hold.
 *
 * @param backupTime the latest time that the backup records
 * @param lastRunId the id of the last run in the backup
 * @param reruns the ids of the items that an admin has decided to run again
 */
public record RestoreHold(long backupTime, long lastRunId, Set<String> reruns) {
  /** The reason that is shown for anything that waits for the hold to end. */
  public static final String REASON =
      "Waiting for an admin to decide what runs again, since the server was restored from a backup.";

  public RestoreHold withReruns(Set<String> ids) {
    return new RestoreHold(backupTime, lastRunId, ids);
  }
}
