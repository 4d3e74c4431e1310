package dev.headway.store.objects;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.StorageSettings;
import dev.headway.internal.thread.ResilientLoop;
import dev.headway.store.database.Database;
import dev.headway.store.upgrade.SecretEncryptionUpgrade;
import java.io.IOException;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs {@link StorageSweep} periodically on the leading server. What cannot be moved stays in the
 * database until it can.
 */
@Component(
    immediate = true,
    service = {})
public final class StorageThread {
  private static final Logger LOG = LoggerFactory.getLogger(StorageThread.class);

  /**
   * Most sweeps look only at the runs that have ended lately. One in this many looks at all, in
   * case the clock was set back.
   */
  private static final int SWEEPS_PER_FULL_SWEEP = 60;

  private final Settings settings;
  private final Database database;
  private final long delayMillis;
  private final Thread thread = new Thread(this::sweepPeriodically, "storage");
  private long sweeps;
  private long movedUntil;
  private boolean isChecked;
  private boolean isFailing;

  @Activate
  public StorageThread(
      @Reference(target = Settings.WEB) Settings settings, @Reference Database database) {
    this.settings = settings;
    this.database = database;
    this.delayMillis = Math.max(100, StorageSettings.DELAY.from(settings).toMillis());
    thread.setDaemon(true);
    thread.start();
  }

  private void sweepPeriodically() {
    // A site that has removed the setting may still have objects to delete.
    boolean moves = database.objects().location().isPresent();
    ResilientLoop.repeat(
        () -> {
          Thread.sleep(moves && sweeps == 0 ? 0 : delayMillis);
          try {
            sweep(moves);
            if (isFailing) {
              LOG.info("The object store works again.");
            }
            isFailing = false;
          } catch (IOException | RefusedException e) {
            // An outage is logged at its start, and then at each full sweep.
            if (!isFailing || sweeps % SWEEPS_PER_FULL_SWEEP == 0) {
              LOG.warn(
                  "The object store cannot be used. Archives and logs stay in the database until it can. {}",
                  e.getMessage());
            }
            isFailing = true;
            isChecked = false;
          }
          return true;
        },
        fault -> LOG.warn("Archives and logs could not be moved, and will be tried again.", fault));
  }

  private void sweep(boolean moves) throws IOException, InterruptedException {
    StorageSweep sweep = new StorageSweep(database, settings);
    movedUntil = sweeps++ % SWEEPS_PER_FULL_SWEEP == 0 ? 0 : movedUntil;
    // Each step runs even if another fails: deleting is what makes room in a full bucket.
    try {
      // The upgrade masks secrets in old logs, which it can do only in the database.
      if (moves && SecretEncryptionUpgrade.isDone(database)) {
        move(sweep);
      }
    } finally {
      try {
        sweep.deleteUnused();
      } finally {
        sweep.copyLatestVersions();
      }
    }
  }

  private void move(StorageSweep sweep) throws IOException, InterruptedException {
    if (!isChecked) {
      sweep.checkAccess();
      isChecked = true;
    }
    long until = settings.clock().millis() - delayMillis;
    var unused = sweep.move(movedUntil, until);
    movedUntil = until - delayMillis;
  }

  @Deactivate
  public void stop() throws InterruptedException {
    thread.interrupt();
    thread.join(1000);
  }
}
