package dev.headway.store.postgres;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.store.blob.TieredBlobStore;
import dev.headway.store.crypto.SecretCipher;
import dev.headway.store.database.Database;
import dev.headway.store.database.LazyObjectStore;
import dev.headway.store.database.Migrations;
import dev.headway.store.database.PostgresErrors;
import dev.headway.store.database.SqlSession;
import dev.headway.store.objects.ArchiveObjects;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The store on a PostgreSQL server, which several Headway servers can share. Only the server that
 * holds the lease can write.
 */
@Component(
    service = {Database.class, PostgresDatabase.class},
    immediate = true)
public final class PostgresDatabase extends Database {

  private final PostgresPools pools;
  private final TieredBlobStore archives;
  private final LeaderLease lease;

  /**
   * Whether the last write failed, in which case it may still have been committed, or be committed
   * later.
   */
  private volatile boolean isInDoubt;

  @Activate
  public PostgresDatabase(
      @Reference(target = Settings.POSTGRESQL) Settings settings, BundleContext context)
      throws IOException {
    this(settings, ObjectStore.Factory.ofBundle(context));
  }

  public PostgresDatabase(Settings settings, ObjectStore.Factory objects) throws IOException {
    this(settings, new LazyObjectStore(settings, objects), open(settings));
  }

  private PostgresDatabase(Settings settings, LazyObjectStore objects, PostgresPools pools)
      throws IOException {
    super(pools.writing, pools.reading, true, new SecretCipher(settings), objects);
    this.pools = pools;
    this.archives =
        new TieredBlobStore(
            new TableBlobStore(this, settings.state().resolve("store/drafts")),
            new ArchiveObjects(this, settings));
    this.lease = new LeaderLease(pools.leasing, settings);
  }

  private static PostgresPools open(Settings settings) {
    PGSimpleDataSource plain = PostgresPools.source(settings, 0);
    // Drop the URL's query string, which may contain a password.
    String name = ServerSettings.DATABASE.from(settings).orElseThrow().split("\\?", 2)[0];
    try (Connection first = plain.getConnection()) {
      if (!"UTF8".equals(first.unwrap(PGConnection.class).getParameterStatus("server_encoding"))) {
        throw RefusedException.invalid(
            "The database %s must have the encoding UTF8.".formatted(name));
      }
      // PostgreSQL leaves a schema that the user may not use out of the search path.
      if (first.getSchema() == null) {
        throw plain.getCurrentSchema() == null
            ? PostgresErrors.noPrivilege(name, "there is no schema that it may use", null)
            : RefusedException.invalid(
                "The schema '%s' that currentSchema names is not in %s, or the database user may not use it."
                    .formatted(plain.getCurrentSchema(), name));
      }
      if (ProcessSettings.EXISTING_DATABASE.from(settings)) {
        try (ResultSet tables =
            first.getMetaData().getTables(null, first.getSchema(), "projects", null)) {
          if (!tables.next()) {
            throw RefusedException.notFound("No server has used %s.".formatted(name));
          }
        }
      }
    } catch (SQLException e) {
      throw PostgresErrors.explain(name, e)
          .orElseGet(
              () ->
                  RefusedException.unavailable(
                      "Headway cannot use %s: %s".formatted(name, describe(e)), e));
    }
    Migrations.apply(plain, "postgresql", name, Migrations.POSTGRESQL, 0);
    return new PostgresPools(settings);
  }

  public LeaderLease lease() {
    return lease;
  }

  @Override
  public TieredBlobStore archives() {
    return archives;
  }

  @Override
  public void confirmLeadership() {
    lease.confirm();
  }

  @Override
  public <T> T write(Work<T> work) {
    return super.write(
        session -> {
          T result = work.run(session);
          // Fence last, so that the lock is held only for the commit. After a failed write a
          // stronger lock is taken, which waits until that write's outcome is settled.
          lease.fence(session, isInDoubt);
          return result;
        },
        hasFailed -> isInDoubt = hasFailed);
  }

  @Override
  public void continueIds(SqlSession session, String table, long last) throws SQLException {
    session.queryLong("SELECT setval(pg_get_serial_sequence(?, 'id'), ?)", table, last);
  }

  @Deactivate
  @Override
  public void close() {
    lease.resign();
    super.close();
    pools.close();
  }
}
