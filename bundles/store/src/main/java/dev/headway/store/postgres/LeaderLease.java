package dev.headway.store.postgres;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.thread.ResilientLoop;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The exclusive right to write to a shared database. It expires by the database's clock, so the
 * servers' clocks need not agree. The database's clock can jump too, so a standby that has seen the
 * lease being renewed ignores that clock, and waits until it has seen no renewal for a whole term.
 */
public final class LeaderLease {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderLease.class);
  private static final int RENEWALS_PER_TERM = 5;
  private static final String EXPIRY = "clock_timestamp() + ? * INTERVAL '1 millisecond'";

  private final DataSource source;
  private final Duration term;

  /**
   * This home's id, until the first try to take the lease. Only one process can use a home, so at
   * start-up a lease that is held under this id belongs to a dead process.
   */
  private volatile String predecessor;

  private final String holder;

  /** 0 unless this server has taken the lease. */
  private volatile long epoch;

  private volatile long validUntil;
  private volatile long lastAnswer = System.nanoTime();
  private volatile boolean isFailing;
  private volatile boolean isDeposed;
  private volatile Optional<String> otherLeader = Optional.empty();

  /**
   * The expiry value that this server last saw, when it first saw that value, and whether it
   * replaced an earlier value that the server had seen.
   */
  private record ExpiryObservation(String expiry, long time, boolean isRenewal) {}

  private volatile ExpiryObservation observation = new ExpiryObservation("", 0, false);

  LeaderLease(DataSource source, Settings settings) {
    this.source = source;
    this.term = termOf(settings);
    this.predecessor =
        ProcessSettings.HOME_ID.from(settings).orElseGet(() -> UUID.randomUUID().toString());
    this.holder = predecessor + " " + UUID.randomUUID();
  }

  static Duration termOf(Settings settings) {
    Duration term = ServerSettings.LEASE.from(settings);
    if (term.toSeconds() < 1 || term.toHours() > 0) {
      throw RefusedException.invalid("The setting headway.lease must be from 1s to 59m.");
    }
    return term;
  }

  /**
   * Runs work on a connection reserved for the lease, which other work cannot keep busy. Empty if
   * the database fails.
   */
  public <T> Optional<T> runOnLeaseConnection(Database.Work<T> work) {
    try (SqlSession session = new SqlSession(source.getConnection(), true)) {
      T result = session.transaction(work);
      lastAnswer = System.nanoTime();
      if (isFailing) {
        LOG.info("The database answers again.");
      }
      isFailing = false;
      return Optional.of(result);
    } catch (SQLException e) {
      if (!isFailing) {
        LOG.warn(
            "The database does not answer. Running jobs go on, and the server keeps trying. {}",
            Database.describe(e));
      }
      isFailing = true;
      return Optional.empty();
    }
  }

  public boolean tryAcquire(String url) {
    long requestTime = System.nanoTime();
    long newEpoch = runOnLeaseConnection(session -> tryAcquire(session, url)).orElse(0L);
    if (newEpoch > 0) {
      isDeposed = false;
      validUntil = requestTime + term.toNanos();
      epoch = newEpoch;
      Thread renewer =
          new Thread(
              () ->
                  ResilientLoop.repeatMonitored(
                      ResilientLoop.STORE_STALL_TIMEOUT.plus(term),
                      () -> renew(newEpoch),
                      fault ->
                          LOG.error(
                              "Renewing the lease failed. The server will try again.", fault)),
              "lease");
      renewer.setDaemon(true);
      renewer.start();
    }
    return newEpoch > 0;
  }

  private long tryAcquire(SqlSession session, String url) throws SQLException {
    String expiry =
        session
            .queryFirst("SELECT expiry::text FROM leader", row -> row.getString(1))
            .orElseThrow();
    if (!expiry.equals(observation.expiry())) {
      observation =
          new ExpiryObservation(expiry, System.nanoTime(), !observation.expiry().isEmpty());
    }
    boolean isSilent = System.nanoTime() - observation.time() >= term.toNanos();
    long newEpoch =
        session.queryLong(
            "UPDATE leader SET epoch = epoch + 1, holder = ?, url = ?, expiry = "
                + EXPIRY
                + " WHERE expiry = '-infinity' OR (? AND expiry < clock_timestamp()) OR (? AND expiry::text = ?)"
                + " OR holder = ? OR split_part(holder, ' ', 1) = ? RETURNING epoch",
            holder,
            url,
            term.toMillis(),
            !observation.isRenewal(),
            isSilent,
            expiry,
            holder,
            predecessor);
    predecessor = " ";
    otherLeader =
        session.queryFirst(
            "SELECT url FROM leader WHERE holder NOT IN (?, '') AND url <> ''",
            row -> row.getString(1),
            holder);
    return newEpoch;
  }

  /**
   * Renews the lease, sleeps until the next renewal is due, and returns whether this server still
   * holds the lease.
   */
  private boolean renew(long ownEpoch) {
    long requestTime = System.nanoTime();
    Optional<Integer> renewed =
        runOnLeaseConnection(
            session ->
                session.update(
                    "UPDATE leader SET expiry = " + EXPIRY + " WHERE epoch = ? AND holder = ?",
                    term.toMillis(),
                    ownEpoch,
                    holder));
    synchronized (this) {
      if (epoch == ownEpoch && renewed.isPresent()) {
        isDeposed = renewed.get() == 0;
        validUntil = isDeposed ? requestTime : requestTime + term.toNanos();
      }
    }
    LockSupport.parkNanos(term.toNanos() / RENEWALS_PER_TERM);
    return epoch == ownEpoch && !isDeposed;
  }

  public void resign() {
    long ownEpoch;
    synchronized (this) {
      ownEpoch = epoch;
      epoch = 0;
    }
    if (ownEpoch > 0) {
      // Clear the holder too, so that a renewal that is still in flight has no effect.
      runOnLeaseConnection(
          session ->
              session.update(
                  "UPDATE leader SET expiry = '-infinity', holder = '' WHERE epoch = ?", ownEpoch));
    }
  }

  /**
   * Throws unless the lease is certainly still held. It guards decisions that involve no write: a
   * leader that was frozen would otherwise send workers actions based on its old state.
   */
  void confirm() {
    if (epoch == 0 || System.nanoTime() - validUntil >= 0) {
      throw RefusedException.unavailable(
          "This server has not been able to renew its lease in the database, so another may be leading.",
          null);
    }
  }

  /**
   * Locks the lease's row so that the leader cannot change until the transaction ends. Fails if the
   * leader has already changed.
   */
  void fence(SqlSession session, boolean awaitsOthers) throws SQLException {
    if (session.queryLong(
            "SELECT 1 FROM leader WHERE epoch = ? AND epoch > 0 FOR "
                + (awaitsOthers ? "UPDATE" : "KEY SHARE"),
            epoch)
        == 0) {
      throw new SQLException("another server is leading");
    }
  }

  boolean isDeposed() {
    return isDeposed;
  }

  public Optional<String> otherLeader() {
    return otherLeader;
  }

  boolean isDatabaseUp() {
    return !isFailing && System.nanoTime() - lastAnswer < term.toNanos();
  }
}
