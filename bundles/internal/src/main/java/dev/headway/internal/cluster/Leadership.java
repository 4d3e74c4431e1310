package dev.headway.internal.cluster;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * This server's part in choosing which of several on one database leads. There is no such service
 * on SQLite.
 */
@ProviderType
public interface Leadership {
  /**
   * Takes the lease if it has lapsed, and from then on renews it. Only its holder can write.
   * Refuses as invalid if this server could not read the secrets.
   *
   * @param url where the other servers reach this one
   */
  boolean tryToLead(String url);

  /** Whether another server has taken the lease since this one did. */
  boolean isDeposed();

  /** Gives the lease up, so that another server need not wait for it to lapse. */
  void resign();

  /** The URL of the server that was last seen to lead, unless it is this one. */
  Optional<String> otherLeader();

  /** Whether the database has answered in the last few seconds. */
  boolean isStoreUp();

  /** How many of this server's transactions have failed. */
  long faults();
}
