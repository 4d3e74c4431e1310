package dev.headway.internal.cluster;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Leader election among the servers that share a PostgreSQL database. This service does not exist
 * on SQLite.
 */
@ProviderType
public interface Leadership {
  /**
   * Acquires the lease if it has expired, and keeps renewing it from then on. Only the holder of
   * the lease can write to the store. Throws an INVALID refusal if this server cannot decrypt the
   * stored secrets.
   *
   * @param url the URL at which the other servers reach this one
   */
  boolean tryToLead(String url);

  /** Whether another server has acquired the lease since this one did. */
  boolean hasLostLease();

  /** Releases the lease, so that another server need not wait for it to expire. */
  void releaseLease();

  /** Returns the URL of the last known leader, unless that is this server. */
  Optional<String> otherLeader();

  /** Whether the database has answered in the last few seconds. */
  boolean isStoreUp();

  /** How many of this server's transactions have failed. */
  long failedTransactionCount();
}
