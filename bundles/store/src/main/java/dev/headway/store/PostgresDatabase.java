package dev.headway.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.cluster.Backups;
import java.io.IOException;
import java.net.URL;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The store on a PostgreSQL server, which several of Headway's can share. Only the one that holds
 * the lease can write.
 */
@Component(
    service = {Database.class, PostgresDatabase.class},
    immediate = true)
public final class PostgresDatabase extends Database {
  static final String URL = "headway.db";
  private static final String PASSWORD = "HEADWAY_DB_PASSWORD";
  private static final int CONNECT_SECONDS = 3;
  private static final int STATEMENT_SECONDS = 60;

  private final Pools pools;
  private final Archives archives;
  private final Lease lease;

  /** Whether the last write failed, so that it may yet be committed. */
  private volatile boolean isInDoubt;

  private record Pools(
      HikariDataSource writing, HikariDataSource reading, HikariDataSource leasing) {}

  @Activate
  public PostgresDatabase(@Reference(target = Settings.POSTGRESQL) Settings settings)
      throws IOException {
    this(settings, open(settings));
  }

  private PostgresDatabase(Settings settings, Pools pools) throws IOException {
    super(pools.writing(), pools.reading(), true);
    this.pools = pools;
    this.archives = new ArchiveRows(this, settings.state().resolve("store/drafts"));
    this.lease = new Lease(pools.leasing(), settings);
  }

  private static Pools open(Settings settings) {
    PGSimpleDataSource plain = source(settings, 0);
    // The rest of the URL may hold a password.
    String name = settings.text(URL).orElseThrow().split("\\?", 2)[0];
    try (Connection first = plain.getConnection()) {
      if (!"UTF8".equals(first.unwrap(PGConnection.class).getParameterStatus("server_encoding"))) {
        throw RefusedException.invalid(
            "The database %s must have the encoding UTF8.".formatted(name));
      }
      if (settings.flag(Backups.EXISTING, false)) {
        try (ResultSet tables =
            first.getMetaData().getTables(null, first.getSchema(), "projects", null)) {
          if (!tables.next()) {
            throw RefusedException.notFound("No server has used %s.".formatted(name));
          }
        }
      }
    } catch (SQLException e) {
      throw RefusedException.unavailable(
          "Headway cannot reach %s: %s".formatted(name, describe(e)), e);
    }
    Migrations.apply(plain, "postgresql", name, Migrations.POSTGRESQL, 0);
    // A leader that freezes in a transaction must not keep its locks from the next one.
    String impatient =
        "SET idle_in_transaction_session_timeout = " + Lease.termOf(settings).toMillis();
    return new Pools(
        pool("writing", source(settings, STATEMENT_SECONDS), 1, impatient),
        pool(
            "reading",
            source(settings, STATEMENT_SECONDS),
            READERS,
            "SET default_transaction_isolation = 'repeatable read'"),
        pool("leasing", source(settings, CONNECT_SECONDS), 2, impatient));
  }

  private static PGSimpleDataSource source(Settings settings, int patienceSeconds) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setApplicationName("Headway");
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setTcpKeepAlive(true);
    source.setSocketTimeout(patienceSeconds);
    source.setLoginTimeout(3 * CONNECT_SECONDS);
    // Otherwise a backup would read each table into memory whole.
    source.setDefaultRowFetchSize(200);
    Optional.ofNullable(System.getenv(PASSWORD)).ifPresent(source::setPassword);
    try {
      source.setUrl(settings.text(URL).orElseThrow());
    } catch (IllegalArgumentException e) {
      throw RefusedException.invalid(
          "--db must be a URL such as jdbc:postgresql://host:5432/headway?user=headway.");
    }
    return source;
  }

  private static HikariDataSource pool(
      String name, PGSimpleDataSource source, int size, String first) {
    HikariDataSource pool = new HikariDataSource();
    pool.setPoolName(name);
    pool.setDataSource(source);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(0);
    pool.setConnectionInitSql(first);
    pool.setConnectionTimeout(1000L * CONNECT_SECONDS);
    pool.setValidationTimeout(1000);
    pool.setInitializationFailTimeout(-1);
    return pool;
  }

  Lease lease() {
    return lease;
  }

  @Override
  Archives archives() {
    return archives;
  }

  @Override
  void confirmLead() {
    lease.confirm();
  }

  @Override
  <T> T write(Work<T> work) {
    return super.write(
        session -> {
          T result = work.in(session);
          // Last, so that the lock is held only for the commit. The stronger one waits for a commit
          // that is in doubt.
          lease.fence(session, isInDoubt);
          return result;
        },
        hasFailed -> isInDoubt = hasFailed);
  }

  @Override
  void continueIds(Session session, String table) throws SQLException {
    session.number("SELECT setval(pg_get_serial_sequence(?, 'id'), max(id)) FROM " + table, table);
  }

  @Deactivate
  @Override
  public void close() {
    lease.resign();
    super.close();
    List.of(pools.writing(), pools.reading(), pools.leasing()).forEach(HikariDataSource::close);
  }
}
