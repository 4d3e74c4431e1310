package dev.headway.store.objects;

import dev.headway.core.Settings;
import dev.headway.internal.cluster.StorageMigration;
import dev.headway.store.database.Database;
import dev.headway.store.upgrade.SecretEncryptionUpgrade;
import java.io.IOException;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs one {@link StorageSweep} over everything. */
@Component
public final class SqlStorageMigration implements StorageMigration {
  private final Database database;
  private final StorageSweep sweep;

  @Activate
  public SqlStorageMigration(
      @Reference(target = Settings.STORE) Settings settings, @Reference Database database) {
    this.database = database;
    this.sweep = new StorageSweep(database, settings);
  }

  @Override
  public void check() throws IOException {
    sweep.checkAccess();
  }

  @Override
  public Moved moveAll() throws IOException, InterruptedException {
    new SecretEncryptionUpgrade(database).run();
    Moved moved = sweep.move(0, Long.MAX_VALUE);
    sweep.deleteUnused();
    database.eraseFreeSpace();
    return moved;
  }
}
