package dev.headway.store.retention;

import dev.headway.core.Settings;
import dev.headway.internal.settings.RetentionSettings;
import dev.headway.internal.thread.ResilientLoop;
import dev.headway.store.database.Database;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs {@link RetentionSweep} periodically on the leading server. */
@Component(
    immediate = true,
    service = {})
public final class RetentionThread {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionThread.class);
  private static final long PAUSE_MILLIS = 10;

  private final Thread thread;

  @Activate
  public RetentionThread(
      @Reference(target = Settings.WEB) Settings settings, @Reference Database database) {
    RetentionSweep retention = new RetentionSweep(database, settings);
    long intervalMillis = Math.max(100, RetentionSettings.SWEEP_INTERVAL.from(settings).toMillis());
    thread = new Thread(() -> sweepPeriodically(retention, intervalMillis), "retention");
    thread.setDaemon(true);
    thread.start();
  }

  /** Sleeps before the first sweep, so that it does not compete with start-up for the database. */
  private static void sweepPeriodically(RetentionSweep retention, long intervalMillis) {
    ResilientLoop.repeat(
        () -> {
          Thread.sleep(intervalMillis);
          try {
            retention.sweep(() -> Thread.sleep(PAUSE_MILLIS));
          } catch (IOException | RuntimeException e) {
            logFailure(e.getMessage());
          }
          return true;
        },
        fault -> logFailure(fault.toString()));
  }

  private static void logFailure(@Nullable String why) {
    LOG.warn("Old runs and logs could not be purged, and will be tried again. {}", why);
  }

  @Deactivate
  public void stop() throws InterruptedException {
    thread.interrupt();
    thread.join(1000);
  }
}
