package dev.headway.store.postgres;

import dev.headway.core.RefusedException;
import dev.headway.internal.cluster.Leadership;
import dev.headway.store.crypto.SecretCipher;
import dev.headway.store.secret.SqlSecretStore;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Lets a server become the leader if the lease is free and the server has the store's encryption
 * key.
 */
@Component
public final class PostgresLeadership implements Leadership {
  private final PostgresDatabase database;
  private final SqlSecretStore secrets;
  private final LeaderLease lease;

  @Activate
  public PostgresLeadership(
      @Reference PostgresDatabase database, @Reference SqlSecretStore secrets) {
    this.database = database;
    this.secrets = secrets;
    this.lease = database.lease();
  }

  /**
   * Checks the key on every try, so that a standby with the wrong key fails as soon as the first
   * secret is set, and not during a failover.
   */
  @Override
  public boolean tryToLead(String url) {
    Optional<Boolean> hasRightKey = lease.runOnLeaseConnection(secrets::hasRightKey);
    if (hasRightKey.equals(Optional.of(false))) {
      throw RefusedException.invalid(
          "The database's secrets were encrypted with another key. Give every server the same "
              + SecretCipher.VARIABLE
              + ": that in conf/secret.key of the server that stored them.");
    }
    return hasRightKey.isPresent() && lease.tryAcquire(url);
  }

  @Override
  public boolean hasLostLease() {
    return lease.isDeposed();
  }

  @Override
  public void releaseLease() {
    lease.resign();
  }

  @Override
  public Optional<String> otherLeader() {
    return lease.otherLeader();
  }

  @Override
  public boolean isStoreUp() {
    return lease.isDatabaseUp();
  }

  @Override
  public long failedTransactionCount() {
    return database.failedTransactionCount();
  }
}
