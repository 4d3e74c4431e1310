package dev.headway.store.retention;

import dev.headway.core.Settings;
import dev.headway.internal.settings.RetentionSettings;
import dev.headway.internal.thread.Loops;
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
  private static final long REST_MILLIS = 10;

  private final Thread thread;

  @Activate
  public RetentionThread(
      @Reference(target = Settings.WEB) Settings settings, @Reference Database database) {
    RetentionSweep retirement = new RetentionSweep(database, settings);
    long pause = Math.max(100, RetentionSettings.SWEEP_INTERVAL.from(settings).toMillis());
    thread = new Thread(() -> work(retirement, pause), "retention");
    thread.setDaemon(true);
    thread.start();
  }

  /** Sleeps before the first sweep, so that it does not compete with start-up for the database. */
  private static void work(RetentionSweep retirement, long pause) {
    Loops.repeat(
        () -> {
          Thread.sleep(pause);
          try {
            retirement.sweep(() -> Thread.sleep(REST_MILLIS));
          } catch (IOException | RuntimeException e) {
            postpone(e.getMessage());
          }
          return true;
        },
        fault -> postpone(fault.toString()));
  }

  private static void postpone(@Nullable String why) {
    LOG.warn("Old runs and logs could not be purged, and will be tried again. {}", why);
  }

  @Deactivate
  public void stop() throws InterruptedException {
    thread.interrupt();
    thread.join(1000);
  }
}
