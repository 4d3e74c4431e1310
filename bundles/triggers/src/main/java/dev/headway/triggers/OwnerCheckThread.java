package dev.headway.triggers;

import dev.headway.core.Settings;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedules;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Periodically pauses the schedules and backfills whose user has been removed or has lost the
 * right, so that the alert comes before the tick that would not run. It has its own thread, because
 * a user directory can be slow.
 */
@Component(
    immediate = true,
    service = {})
public final class OwnerCheckThread {
  private static final Logger LOG = LoggerFactory.getLogger(OwnerCheckThread.class);
  private static final long INTERVAL_SECONDS = 15;

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "owners"));

  @Activate
  public OwnerCheckThread(
      @Reference(target = Settings.TICKS) Settings settings,
      @Reference Schedules schedules,
      @Reference Backfills backfills) {
    var unused =
        thread.scheduleWithFixedDelay(
            () -> checkOwners(schedules, backfills), 0, INTERVAL_SECONDS, TimeUnit.SECONDS);
  }

  private static void checkOwners(Schedules schedules, Backfills backfills) {
    try {
      schedules.pauseOwnerless();
      backfills.pauseOwnerless();
    } catch (RuntimeException | Error e) {
      // Catch everything: after an uncaught exception the executor would never run this task again.
      LOG.warn(
          "The users of schedules could not be checked. The server will try again. {}",
          e.toString());
    }
  }

  @Deactivate
  public void stop() throws InterruptedException {
    thread.shutdownNow();
    thread.awaitTermination(1, TimeUnit.SECONDS);
  }
}
