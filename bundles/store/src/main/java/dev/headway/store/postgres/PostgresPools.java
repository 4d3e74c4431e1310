package dev.headway.store.postgres;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.store.database.Database;
import dev.headway.store.database.PostgresErrors;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The connection pools for PostgreSQL's primary. After a database failover they can remain
 * connected to a server that is now read-only, so the first write that fails for that reason evicts
 * all connections.
 */
final class PostgresPools implements AutoCloseable {
  private static final String PASSWORD = "HEADWAY_DB_PASSWORD";
  private static final int CONNECT_SECONDS = 3;
  private static final int STATEMENT_SECONDS = 60;

  final HikariDataSource writing;
  final HikariDataSource reading;
  final HikariDataSource leasing;

  PostgresPools(Settings settings) {
    // A leader that freezes inside a transaction must not block the next leader with its locks.
    String idleTimeoutSql =
        "SET idle_in_transaction_session_timeout = " + LeaderLease.termOf(settings).toMillis();
    writing = pool("writing", source(settings, STATEMENT_SECONDS), 1, idleTimeoutSql);
    reading =
        pool(
            "reading",
            source(settings, STATEMENT_SECONDS),
            Database.READERS,
            "SET default_transaction_isolation = 'repeatable read'");
    leasing = pool("leasing", source(settings, CONNECT_SECONDS), 2, idleTimeoutSql);
  }

  static PGSimpleDataSource source(Settings settings, int timeoutSeconds) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setApplicationName("Headway");
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setTcpKeepAlive(true);
    source.setSocketTimeout(timeoutSeconds);
    source.setLoginTimeout(3 * CONNECT_SECONDS);
    // Without a fetch size, a backup would read each whole table into memory.
    source.setDefaultRowFetchSize(200);
    // A backup only reads, and may be taken from a replica.
    if (!ProcessSettings.EXISTING_DATABASE.from(settings)) {
      source.setTargetServerType("primary");
      // By default the driver skips a host for 10 s after it has seen it as a replica.
      source.setHostRecheckSeconds(1);
    }
    Optional.ofNullable(System.getenv(PASSWORD)).ifPresent(source::setPassword);
    String url = ServerSettings.DATABASE.from(settings).orElseThrow();
    // The driver would treat a user and password there as part of the host name, which is logged.
    if (url.split("\\?", 2)[0].contains("@")) {
      throw RefusedException.invalid(
          "--db takes no user or password before the host. Add ?user=NAME, and put the password in "
              + PASSWORD
              + ".");
    }
    try {
      source.setUrl(url);
    } catch (IllegalArgumentException e) {
      throw RefusedException.invalid(
          "--db must be a URL such as jdbc:postgresql://host:5432/headway?user=headway.");
    }
    return source;
  }

  private HikariDataSource pool(String name, PGSimpleDataSource source, int size, String initSql) {
    HikariDataSource pool = new HikariDataSource();
    pool.setPoolName(name);
    pool.setDataSource(source);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(0);
    pool.setConnectionInitSql(initSql);
    pool.setConnectionTimeout(1000L * CONNECT_SECONDS);
    pool.setValidationTimeout(1000);
    pool.setInitializationFailTimeout(-1);
    pool.setExceptionOverride(new Eviction());
    return pool;
  }

  /**
   * Evicts all connections after a read-only error. That includes the read connections, because
   * their server may now be a replica that lags behind.
   */
  private final class Eviction implements SQLExceptionOverride {
    @java.lang.Override
    public SQLExceptionOverride.Override adjudicate(SQLException fault) {
      if (PostgresErrors.READ_ONLY.equals(fault.getSQLState())) {
        all().stream()
            .flatMap(pool -> Stream.ofNullable(pool.getHikariPoolMXBean()))
            .forEach(pool -> pool.softEvictConnections());
      }
      return SQLExceptionOverride.Override.CONTINUE_EVICT;
    }
  }

  private List<HikariDataSource> all() {
    return List.of(writing, reading, leasing);
  }

  @Override
  public void close() {
    all().forEach(HikariDataSource::close);
  }
}
