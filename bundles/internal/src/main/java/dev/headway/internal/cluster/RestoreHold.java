package dev.headway.internal.cluster;

import java.util.Set;

/**
 * The store has been restored from a backup, and starts nothing until an admin lets it.
 *
 * @param backupTime the last time of which the backup knows
 * @param lastRunId that of the backup's last run
 * @param reruns the ids of what an admin has decided to run again
 */
public record RestoreHold(long backupTime, long lastRunId, Set<String> reruns) {
  /** The reason of whatever waits for it. */
  public static final String REASON =
      "Waiting for an admin to decide what runs again, since the server was restored from a backup.";

  public RestoreHold withReruns(Set<String> ids) {
    return new RestoreHold(backupTime, lastRunId, ids);
  }
}
