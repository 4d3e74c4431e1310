package dev.headway.store.sqlite;

import dev.headway.core.Settings;
import dev.headway.internal.io.DiskReserve;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.store.blob.FileBlobStore;
import dev.headway.store.blob.TieredBlobStore;
import dev.headway.store.crypto.SecretCipher;
import dev.headway.store.database.Database;
import dev.headway.store.database.LazyObjectStore;
import dev.headway.store.database.SqlSession;
import dev.headway.store.objects.ArchiveObjects;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;
import org.apache.commons.io.file.PathUtils;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The store's database as one SQLite file in the home. */
@Component(service = Database.class, immediate = true)
public final class SqliteDatabase extends Database {
  /** The disk space kept in reserve: enough for several starts, and to store hundreds of kills. */
  private static final long RESERVE_BYTES = 32 << 20;

  private final TieredBlobStore archives;
  private final DiskReserve space;
  private final File folder;
  private final long reserve;

  @Activate
  public SqliteDatabase(
      @Reference(target = Settings.SQLITE) Settings settings, BundleContext context)
      throws IOException {
    this(settings, ObjectStore.Factory.ofBundle(context));
  }

  public SqliteDatabase(Settings settings, ObjectStore.Factory objects) throws IOException {
    this(
        settings,
        new LazyObjectStore(settings, objects),
        DiskReserve.open(
            Files.createDirectories(settings.state().resolve("store")), settings, RESERVE_BYTES),
        open(settings));
  }

  private SqliteDatabase(
      Settings settings, LazyObjectStore objects, DiskReserve space, DataSource source)
      throws IOException {
    super(source, source, false, new SecretCipher(settings), objects);
    this.space = space;
    this.folder = settings.state().resolve("store").toFile();
    this.reserve = DiskReserve.minimumFree(settings);
    this.archives =
        new TieredBlobStore(
            new FileBlobStore(settings.state().resolve("store/archives"), settings.durable()),
            new ArchiveObjects(this, settings));
  }

  @Override
  public TieredBlobStore archives() {
    return archives;
  }

  @Override
  public void eraseFreeSpace() {
    write(
        session -> {
          session.runOutsideTransaction("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)");
          return session;
        });
  }

  @Override
  public boolean isFull() {
    return space.isFull();
  }

  @Override
  protected void ensureDiskSpace() {
    space.ensureRoomForWrite();
  }

  @Override
  public Optional<String> shortage() {
    return reserve > 0 && folder.getUsableSpace() < reserve
        ? Optional.of(
            "The server's disk is nearly full: it has less than the %s of headway.disk.reserve free. Runs that have begun go on."
                .formatted(Settings.formatSize(reserve)))
        : Optional.empty();
  }

  private static DataSource open(Settings settings) throws IOException {
    Path folder = Files.createDirectories(settings.state().resolve("store"));
    unpackDriverInto(folder.resolve("driver"));

    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(
        settings.durable() ? SQLiteConfig.SynchronousMode.FULL : SQLiteConfig.SynchronousMode.OFF);
    config.enforceForeignKeys(true);

    config.setBusyTimeout(10_000);
    config.setGetGeneratedKeys(false);
    SQLiteDataSource source = new SQLiteDataSource(config);
    Path file = folder.resolve("headway.db");
    // Use a URI, so that a question mark in the home's path is not read as the start of options.
    source.setUrl("jdbc:sqlite:" + file.toUri());
    SqliteSchema.prepare(source, file.toString());
    return source;
  }

  /**
   * Sets where the driver unpacks its native library, which it does at each start. The system's
   * temporary folder may forbid execution, and each crash would leave a copy there.
   */
  private static void unpackDriverInto(Path folder) throws IOException {
    PathUtils.cleanDirectory(Files.createDirectories(folder));
    System.setProperty("org.sqlite.tmpdir", folder.toString());
  }

  @Deactivate
  @Override
  public void close() {
    super.close();
  }

  @Override
  public void continueIds(SqlSession session, String table, long last) throws SQLException {
    session.update("DELETE FROM sqlite_sequence WHERE name = ?", table);
    session.update("INSERT INTO sqlite_sequence VALUES (?, ?)", table, last);
  }
}
